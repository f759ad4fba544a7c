#include "unit.h"

TEST(json_parse_names_the_place_and_cause_of_a_fault)
{
    static const char *const cases[][2] = {
        {"{\n  \"a\": 1,\n}", "line 2, column 9: JSON allows no trailing comma"},
        {"{\"a\": 1} // why", "line 1, column 10: JSON has no comments"},
        {"{'a': 1}", "straight double quotes"},
        {"{\"é\": tru}", "line 1, column 7: this is not valid JSON"},
        {"{\"a\": 1,5}", "decimal point"},
        {"{\"a\": 1} x", "column 10"},
        {"{\"a\": ", "ends too soon"},
        {" \n", "no JSON"},
        {"{\"a\": \"x\\u0000y\"}", "NUL"},
        {"{\"a\": [{\"b\": 1, \"b\": 2}]}", "the key a[0].b is repeated"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(json_parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

TEST(json_parse_limits_nesting)
{
    g_autofree char *deep = g_strnfill(JSON_MAX_DEPTH + 1, '[');
    g_autoptr(GError) error = NULL;
    assert_null(json_parse(deep, &error));
    assert_contains(error->message, "limit of 64");
}

TEST(json_parse_leaves_strings_alone)
{
    g_autoptr(cJSON) parsed = json_parse("[\"s3://b/#,] it's \\\" \\\\u0000\"]", NULL);
    assert_string_equal(json_text(json_first(parsed), ""), "s3://b/#,] it's \" \\u0000");
}

TEST(json_print_escapes_what_a_terminal_would_obey)
{
    g_autoptr(cJSON) node = json_new_object("k\x1b", json_new_string("é\xc2\x9b\x7f\n\xff"), NULL);
    g_autofree char *printed = json_print(node);
    assert_string_equal(printed, "{\n  \"k\\u001b\": \"é\\u009b\\u007f\\n\\ufffd\"\n}");
}

TEST(json_lookups_mind_letter_case)
{
    g_autoptr(cJSON) node = unit_json("{'a': {'Name': 'x', 'name': 'y'}}");
    assert_string_equal(json_string(node, "a.name"), "y");
    assert_null(json_get(node, "A"));
}

TEST(json_equal_minds_the_order_of_items_but_not_of_keys)
{
    g_autoptr(cJSON) all = unit_json("[{'a': 1, 'b': [1, 2]}, {'b': [1, 2], 'a': 1}, {'a': 1, 'b': [2, 1]}, {'a': 1}]");
    for (int i = 1; i < 4; i++)
        assert_int_equal(json_equal(all->child, cJSON_GetArrayItem(all, i)), i == 1);
}
