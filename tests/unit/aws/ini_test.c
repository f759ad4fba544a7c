#include "aws/ini.h"
#include "unit.h"

static cJSON *parse(const char *text)
{
    g_autoptr(GPtrArray) sections = ini_parse(text, NULL);
    cJSON *all = cJSON_CreateObject();
    for (guint i = 0; i < sections->len; i++) {
        const IniSection *section = sections->pdata[i];
        cJSON *values = json_set(all, section->name, cJSON_CreateObject());
        g_autoptr(GList) keys = g_hash_table_get_keys(section->values);
        for (GList *key = keys; key; key = key->next)
            json_set(values, key->data, json_new_string(g_hash_table_lookup(section->values, key->data)));
    }
    return all;
}

TEST(aws_ini_reads_as_the_aws_cli_does)
{
    const char *cases[][2] = {
        {"# a\n; b\n\n[x] ; c\nKey\t=  a = b # c \nother: d", "{'x': {'key': 'a = b # c', 'other': 'd'}}"},
        {"[x]\n  a = 1\n  b = 2\n  [y]\n", "{'x': {'a': '1', 'b': '2'}, 'y': {}}"},
        {"[x]\ns3 =\n  a = 1\n\n  # c\n  b = 2\nc = 3", "{'x': {'s3': '', 's3.a': '1', 's3.b': '2', 'c': '3'}}"},
        {"[x]\na = 1\n  b = 2", "{'x': {'a': '1\\nb = 2'}}"},
        {"[x]\na = 1\n[DEFAULT]\na = 2\nb = 3", "{'x': {'a': '1', 'b': '3'}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) parsed = parse(cases[i][0]);
        assert_json(parsed, cases[i][1]);
    }
}

TEST(aws_ini_names_the_line_of_a_fault_without_quoting_it)
{
    const char *cases[][2] = {
        {"a = hunter2", "line 1: a [section] must come before the first setting"},
        {"[x]\n\nhunter2", "line 3: expected key = value, a [section] or a # comment"},
        {"[x]\na = 1\nA = hunter2", "line 3: this key is in its section twice; remove one"},
        {"[x]\n[x]", "line 2: this section is there twice; join the two"},
        {"[x", "line 1: a section's name must stand between [ and ]"},
        {"[x]\na =\n  hunter2", "line 3: expected key = value in this indented block"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(ini_parse(cases[i][0], &error));
        assert_string_equal(error->message, cases[i][1]);
    }
}
