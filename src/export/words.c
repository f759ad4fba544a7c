#include "export/words.h"

#include "base/text.h"

void words_comment(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = g_strchomp(text_printable(text));
    g_string_append_printf(out, "#%s%s\n", *printable ? " " : "", printable);
}

GHashTable *words_new_names(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

const char *words_new_name(GHashTable *taken, const char *text)
{
    g_autoptr(GString) stem = g_string_new(NULL);
    for (const char *c = text; *c; c++) {
        if (!g_ascii_isalnum(*c))
            continue;
        if (stem->len ? !g_ascii_isalnum(c[-1]) : g_ascii_isdigit(*c))
            g_string_append_c(stem, '_');
        g_string_append_c(stem, g_ascii_tolower(*c));
    }
    if (!stem->len)
        g_string_append(stem, "this");
    char *name = g_strdup(stem->str);
    for (int number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", stem->str, number);
    }
    g_hash_table_add(taken, name);
    return name;
}
