#include "spec/path.h"

#include "base/error.h"
#include "base/text.h"
#include "spec/normalise.h"
#include "spec/spec.h"

#include <string.h>

static bool is_plain(const char *text, const char *also)
{
    for (const char *at = text; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr(also, *at))
            return false;
    return *text;
}

static char *with_quoted(const char *parent, const char *text)
{
    g_autoptr(cJSON) string = json_new_string(text);
    g_autofree char *quoted = json_print_compact(string);
    return g_strconcat(parent, "[", quoted, "]", NULL);
}

char *spec_path_to_key(const char *parent, const char *key)
{
    return is_plain(key, "_-") ? g_strconcat(parent, *parent ? "." : "", key, NULL) : with_quoted(parent, key);
}

char *spec_path_to_entry(const char *parent, const Field *field, const cJSON *entries, const cJSON *entry)
{
    const char *name = field->identity ? json_string(entry, field->identity) : NULL;
    int position = 0, namesakes = 0, index = 0;
    json_each (other, entries) {
        namesakes += name && json_is(other, field->identity, name);
        position = other == entry ? index : position;
        index++;
    }
    if (field->identity && namesakes != 1 && json_string(entry, "id"))
        name = json_string(entry, "id");
    if (!name)
        return g_strdup_printf("%s[%d]", parent, position);
    return is_plain(name, "_-./") ? g_strconcat(parent, "[", name, "]", NULL) : with_quoted(parent, name);
}

bool spec_path_within(const char *path, const char *outer)
{
    return !*outer || (g_str_has_prefix(path, outer) && strchr(".[", path[strlen(outer)]));
}

/* The "]" that closes the bracket at `open`, or NULL. */
static const char *bracket_end(const char *open)
{
    if (open[1] != '"')
        return strchr(open, ']');
    const char *at = open + 2;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at && at[1] == ']' ? at + 1 : NULL;
}

const char *path_end(const char *assignment)
{
    const char *at = assignment;
    for (; *at && *at != '='; at++)
        if (*at == '[' && bracket_end(at))
            at = bracket_end(at);
    return at;
}

/* Takes the next `key`, `.key` or `[selector]` off `*rest`. A map's key is all that is left, dots included. */
static char *take_word(const char **rest, bool is_map_key, GError **error)
{
    const char *start = *rest;
    if (*start != '[') {
        start += *start == '.';
        *rest = start + strcspn(start, is_map_key ? "" : ".[");
        return g_strndup(start, *rest - start);
    }
    const char *end = bracket_end(start);
    if (!end || !strchr(".[", end[1])) {
        error_set(error, "a bracket or a quote is not closed where it should be");
        return NULL;
    }
    *rest = end + 1;
    g_autofree char *inside = g_strndup(start + 1, end - start - 1);
    if (*inside != '"')
        return g_steal_pointer(&inside);
    g_autoptr(cJSON) string = json_parse(inside, error);
    return g_strdup(json_string(string, ""));
}

static void step_clear(gpointer step)
{
    g_free(((PathStep *)step)->text);
}

static bool take_step(const Field *root, const PathStep *parent, const char **rest, PathStep *step, GError **error)
{
    const Field *field = parent->field;
    FieldType type = parent->kind == PATH_ENTRY ? FIELD_BLOCK : field->type;
    if (type == FIELD_LIST && **rest != '[')
        return error_set(error, "%s is a list: name an entry, as in %s[%s]", field->key, field->key,
                         field->identity ? field->identity : "0");
    if (type != FIELD_BLOCK && type != FIELD_LIST && type != FIELD_MAP)
        return error_set(error, "%s has no parts; give its whole value", parent->text);
    g_autofree char *word = take_word(rest, type == FIELD_MAP, error);
    if (!word)
        return false;
    if (!*word)
        return error_set(error, "a key is missing");
    if (type != FIELD_BLOCK) {
        *step =
            type == FIELD_LIST ? (PathStep){PATH_ENTRY, field, NULL} : (PathStep){PATH_MAP_KEY, field->fields, NULL};
        step->text = g_steal_pointer(&word);
        return true;
    }
    const Field *row = field_child(field, word);
    if (!row) {
        g_autofree char *why = normalise_explain_key(root, field, word);
        return error_set(error, "%s", why);
    }
    *step = (PathStep){PATH_KEY, row, g_strdup(row->key)};
    return true;
}

GArray *path_parse(const Field *root, const char *path, GError **error)
{
    if (!g_utf8_validate(path, -1, NULL)) {
        error_set(error, "the path is not UTF-8 text");
        return NULL;
    }
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(PathStep));
    g_array_set_clear_func(steps, step_clear);
    PathStep step = {PATH_KEY, root, NULL};
    for (const char *rest = path; *rest;) {
        PathStep parent = step;
        if (steps->len >= JSON_MAX_DEPTH / 2) {
            error_set(error, "the path has more than %d parts", JSON_MAX_DEPTH / 2);
            return NULL;
        }
        if (!take_step(root, &parent, &rest, &step, error))
            return NULL;
        g_array_append_val(steps, step);
    }
    return g_steal_pointer(&steps);
}

cJSON *path_follow(const PathStep *step, const cJSON *node)
{
    return step->kind == PATH_ENTRY ? field_find_entry(step->field, node, step->text) : json_member(node, step->text);
}

const Field *spec_field_at(const Field *root, const char *path, GError **error)
{
    g_autoptr(GArray) steps = path_parse(root, path, error);
    if (!steps)
        return NULL;
    return steps->len ? g_array_index(steps, PathStep, steps->len - 1).field : root;
}

const cJSON *spec_value_at(const Field *root, const cJSON *spec, const char *path)
{
    g_autoptr(GArray) steps = path_parse(root, path, NULL);
    if (!steps)
        return NULL;
    for (guint i = 0; i < steps->len && !value_is_unknown(spec); i++)
        spec = path_follow(&g_array_index(steps, PathStep, i), spec);
    return spec;
}
