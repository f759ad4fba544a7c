#include "export/shell.h"

#include "base/text.h"

#include <string.h>

enum { MOST_ON_A_LINE = 72 };

/* Printed JSON never holds a control character, so no text can pass for a variable. */
#define VARIABLE_MARK "\001"

static void append_quoted(GString *out, const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, end - start), *quoted = g_shell_quote(text);
    g_string_append(out, *text ? quoted : "");
}

char *shell_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) out = g_string_new(NULL);
    const char *plain = valid;
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        if (*c == '\n' || !text_is_control(g_utf8_get_char(c)))
            continue;
        append_quoted(out, plain, c);
        g_string_append(out, "\"$(printf '");
        for (plain = c; plain < g_utf8_next_char(c); plain++)
            g_string_append_printf(out, "\\%03o", (guchar)*plain);
        g_string_append(out, "')\"");
    }
    if (!out->len)
        return text_shell_word(valid);
    append_quoted(out, plain, strchr(plain, '\0'));
    return g_strdup(out->str);
}

cJSON *shell_variable(const char *name)
{
    g_autofree char *marked = g_strconcat("\"" VARIABLE_MARK, name, VARIABLE_MARK "\"", NULL);
    return cJSON_CreateRaw(marked);
}

char *shell_json(const cJSON *json)
{
    g_autofree char *line = json_print_compact(json), *lines = json_print(json);
    g_autoptr(GString) text = g_string_new(strlen(line) <= MOST_ON_A_LINE ? line : lines);
    g_string_replace(text, "\n", "\n  ", 0);
    g_auto(GStrv) parts = g_strsplit(text->str, VARIABLE_MARK, -1);
    GString *out = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        if (i % 2)
            g_string_append_printf(out, "\"${%s:?}\"", parts[i]);
        else
            append_quoted(out, parts[i], strchr(parts[i], '\0'));
    }
    return g_string_free(out, FALSE);
}

char *shell_command(const char *const *argv)
{
    GString *out = g_string_new(NULL);
    for (; *argv; argv++) {
        g_autofree char *word = shell_text(*argv);
        g_string_append_printf(out, "%s%s", word, argv[1] ? " " : "");
    }
    return g_string_free(out, FALSE);
}
