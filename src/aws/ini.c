#include "aws/ini.h"

#include "aws/error.h"
#include "aws/wipe.h"
#include "base/file.h"

#include <string.h>

/* Far above real use. Every section inherits [DEFAULT], and a continued value is copied for each of its lines. */
enum { MAX_DEFAULT_KEYS = 100, MAX_VALUE_BYTES = 64 * 1024, MAX_VALUES = 200 * 1000 };

typedef struct {
    GPtrArray *sections;
    GHashTable *names;    /* of the sections so far */
    GHashTable *defaults; /* the values of [DEFAULT] */
    GHashTable *values;   /* of the open section */
    const char *key;      /* the last one, which a deeper line continues */
    size_t key_indent;
} Parser;

static GHashTable *new_values(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, wipe_free);
}

static void inherit(GHashTable *to, GHashTable *from)
{
    GHashTableIter iter;
    gpointer key, value;
    for (g_hash_table_iter_init(&iter, from); g_hash_table_iter_next(&iter, &key, &value);)
        if (!g_hash_table_contains(to, key))
            g_hash_table_insert(to, g_strdup(key), g_strdup(value));
}

static void free_section(gpointer data)
{
    IniSection *section = data;
    g_free(section->name);
    g_hash_table_unref(section->values);
    g_free(section);
}

/* These return the line's fault, or NULL. */

static const char *open_section(Parser *parser, char *line)
{
    char *end = strrchr(line, ']');
    if (!end || end == line + 1)
        return "a section's name must stand between [ and ]";
    *end = '\0';
    const char *name = line + 1;
    parser->key = NULL;
    parser->values = parser->defaults;
    if (g_str_equal(name, "DEFAULT"))
        return NULL;
    if (g_hash_table_contains(parser->names, name))
        return "this section is there twice; join the two";
    IniSection *section = g_new(IniSection, 1);
    *section = (IniSection){g_strdup(name), new_values()};
    g_ptr_array_add(parser->sections, section);
    g_hash_table_add(parser->names, section->name);
    parser->values = section->values;
    return NULL;
}

static const char *add_value(Parser *parser, char *line, size_t indent)
{
    char *separator = strpbrk(line, "=:");
    if (!parser->values)
        return "a [section] must come before the first setting";
    if (!separator || separator == line)
        return "expected key = value, a [section] or a # comment";
    *separator = '\0';
    g_autofree char *key = g_ascii_strdown(g_strchomp(line), -1);
    if (g_hash_table_contains(parser->values, key))
        return "this key is in its section twice; remove one";
    if (parser->values == parser->defaults && g_hash_table_size(parser->defaults) >= MAX_DEFAULT_KEYS)
        return "[DEFAULT] has too many keys";
    parser->key = key;
    parser->key_indent = indent;
    g_hash_table_insert(parser->values, g_steal_pointer(&key), g_strdup(g_strchug(separator + 1)));
    return NULL;
}

static const char *continue_value(Parser *parser, char *line)
{
    const char *value = g_hash_table_lookup(parser->values, parser->key);
    if (*value) {
        if (strlen(value) > MAX_VALUE_BYTES)
            return "this value is too long";
        g_hash_table_insert(parser->values, g_strdup(parser->key), g_strconcat(value, "\n", line, NULL));
        return NULL;
    }
    char *separator = strchr(line, '=');
    if (!separator)
        return "expected key = value in this indented block";
    *separator = '\0';
    g_hash_table_insert(parser->values, g_strconcat(parser->key, ".", g_strchomp(line), NULL),
                        g_strdup(g_strchug(separator + 1)));
    return NULL;
}

static const char *parse_line(Parser *parser, char *line)
{
    size_t indent = strspn(line, " \t");
    g_strstrip(line);
    if (!*line || *line == '#' || *line == ';')
        return NULL;
    if (parser->key && indent > parser->key_indent)
        return continue_value(parser, line);
    return *line == '[' ? open_section(parser, line) : add_value(parser, line, indent);
}

GPtrArray *ini_parse(const char *text, GError **error)
{
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(free_section);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defaults = new_values();
    Parser parser = {sections, names, defaults};
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        char *line = g_strndup(text, length);
        const char *fault = parse_line(&parser, line);
        explicit_bzero(line, length);
        g_free(line);
        if (!fault && sections->len * (g_hash_table_size(defaults) + 1) > MAX_VALUES)
            fault = "there are too many sections";
        if (fault) {
            aws_error_set(error, AWS_ERROR_CONFIG, "line %d: %s", number, fault);
            return NULL;
        }
        text += length + (text[length] == '\n');
    }
    for (guint i = 0; i < sections->len; i++)
        inherit(((IniSection *)sections->pdata[i])->values, defaults);
    return g_steal_pointer(&sections);
}

GPtrArray *ini_read(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(WipedText) text = file_read_text(path, &cause);
    if (!text && g_file_test(path, G_FILE_TEST_EXISTS)) {
        aws_error_set(error, AWS_ERROR_CONFIG, "%s", cause->message);
        return NULL;
    }
    GPtrArray *sections = ini_parse(text ? text : "", error);
    if (!sections)
        g_prefix_error(error, "%s, ", path);
    return sections;
}
