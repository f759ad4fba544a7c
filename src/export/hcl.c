#include "export/hcl.h"

#include "base/text.h"
#include "export/words.h"

#include <string.h>

enum { MOST_ON_A_LINE = 80 };

struct HclBlock {
    char *header;
    GString *comments;
    cJSON *attributes;
    GPtrArray *blocks;
};

HclBlock *hcl_new(void)
{
    HclBlock *block = g_new0(HclBlock, 1);
    block->comments = g_string_new(NULL);
    block->attributes = cJSON_CreateObject();
    block->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)hcl_free);
    return block;
}

void hcl_free(HclBlock *block)
{
    g_free(block->header);
    g_string_free(block->comments, TRUE);
    cJSON_Delete(block->attributes);
    g_ptr_array_unref(block->blocks);
    g_free(block);
}

HclBlock *hcl_add_block(HclBlock *parent, const char *header_format, ...)
{
    HclBlock *block = hcl_new();
    va_list args;
    va_start(args, header_format);
    block->header = g_strdup_vprintf(header_format, args);
    va_end(args);
    g_ptr_array_add(parent->blocks, block);
    return block;
}

void hcl_set(HclBlock *block, const char *name, cJSON *value)
{
    json_set(block->attributes, name, value);
}

void hcl_comment(HclBlock *block, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    words_comment(block->comments, "%s", text);
}

cJSON *hcl_expression(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return cJSON_CreateRaw(text);
}

/* JSON's escapes are HCL's too. A doubled sign turns a template off, but only where no such sign comes before it. */
static char *print_string(const char *text)
{
    g_autoptr(cJSON) string = cJSON_CreateString(text);
    g_autofree char *quoted = json_print_compact(string);
    GString *out = g_string_new(NULL);
    for (const char *c = quoted; *c; c++) {
        if (!strchr("$%", *c) || c[1] != '{')
            g_string_append_c(out, *c);
        else if (c[-1] == '$' || c[-1] == '%')
            g_string_append_printf(out, "\\u%04x", *c);
        else
            g_string_append_printf(out, "%c%c", *c, *c);
    }
    return g_string_free(out, FALSE);
}

static char *print_key(const char *key)
{
    bool is_name = g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", key, 0, 0);
    return is_name && !text_is_any(key, "for", "null", "true", "false") ? g_strdup(key) : print_string(key);
}

/* Takes `text`, which is whole lines, and puts it one level in between `open` and `close`. */
static char *enclose(const char *open, char *text, const char *close)
{
    g_autofree char *taken = text;
    g_auto(GStrv) lines = g_strsplit(taken, "\n", -1);
    GString *out = g_string_new(open);
    for (char **line = lines; *line && line[1]; line++)
        g_string_append_printf(out, "\n%s%s", **line ? "  " : "", *line);
    g_string_append_printf(out, "%s%s", *taken ? "\n" : "", close);
    return g_string_free(out, FALSE);
}

static char *print_value(const cJSON *value);

/* The signs line up within each run of one-line values. */
static char *print_members(const cJSON *object)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free), values = g_ptr_array_new_with_free_func(g_free);
    json_each (member, object) {
        g_ptr_array_add(keys, print_key(member->string));
        g_ptr_array_add(values, print_value(member));
    }
    GString *out = g_string_new(NULL);
    long width = 0;
    for (guint i = 0, run_end = 0; i < keys->len; i++) {
        if (i >= run_end)
            for (width = 0, run_end = i; run_end < keys->len && !strchr(values->pdata[run_end], '\n'); run_end++)
                width = MAX(width, g_utf8_strlen(keys->pdata[run_end], -1));
        int padding = (int)MAX(width - g_utf8_strlen(keys->pdata[i], -1), 0);
        g_string_append_printf(out, "%s%*s = %s\n", (char *)keys->pdata[i], padding, "", (char *)values->pdata[i]);
    }
    return g_string_free(out, FALSE);
}

static char *print_items(const cJSON *array)
{
    g_autoptr(GString) line = g_string_new(NULL), lines = g_string_new(NULL);
    json_each (item, array) {
        g_autofree char *text = print_value(item);
        g_string_append_printf(line, "%s%s", text, item->next ? ", " : "");
        g_string_append_printf(lines, "%s,\n", text);
    }
    if (line->len <= MOST_ON_A_LINE && !strchr(line->str, '\n'))
        return g_strdup_printf("[%s]", line->str);
    return enclose("[", g_strdup(lines->str), "]");
}

static char *print_value(const cJSON *value)
{
    if (cJSON_IsString(value))
        return print_string(value->valuestring);
    if (cJSON_IsObject(value))
        return enclose("{", print_members(value), "}");
    return cJSON_IsArray(value) ? print_items(value) : json_print_compact(value);
}

cJSON *hcl_jsonencode(const cJSON *value)
{
    g_autofree char *text = print_value(value);
    return hcl_expression("jsonencode(%s)", text);
}

static char *print_body(const HclBlock *block, const char *above)
{
    g_autofree char *attributes = print_members(block->attributes);
    GString *out = g_string_append(g_string_new(above), attributes);
    for (guint i = 0; i < block->blocks->len; i++) {
        const HclBlock *inner = block->blocks->pdata[i];
        g_autofree char *body = enclose("{", print_body(inner, ""), "}");
        g_string_append_printf(out, "%s%s%s %s\n", out->len ? "\n" : "", inner->comments->str, inner->header, body);
    }
    return g_string_free(out, FALSE);
}

char *hcl_print(const HclBlock *file)
{
    return print_body(file, file->comments->str);
}
