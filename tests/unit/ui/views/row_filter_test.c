#include "unit.h"

#include "ui/views/row_filter.h"

static const Column columns[] = {
    {"id", "ID"},
    {"name", "NAME"},
    {"state", "STATE"},
    {"instance_type", "TYPE"},
    {"size", "GIB", COLUMN_NUMBER},
    {"tags"},
    {0},
};

static const char *const rows[][6] = {
    {"a", "Web one", "running", "m5.large", "100", "team=web\nenv=prod"},
    {"b", "running-total", "stopped", "r5.large", "20", "team=data\nnote=prod"},
    {"c", "", "running", "m5.xlarge", "3", ""},
};

static void assert_matches(const char *text, const char *ids)
{
    g_autoptr(RowFilter) filter = row_filter_new(columns, text);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        g_string_append(found, row_filter_matches(filter, rows[i], NULL) ? rows[i][LIST_ID] : "");
    assert_string_equal(found->str, ids);
}

TEST(row_filter_takes_text_columns_tags_and_negation)
{
    assert_matches("", "abc");
    assert_matches("RUNNING", "abc");
    assert_matches("state:run", "ac");
    assert_matches("type:m5 !xlarge", "a");
    assert_matches("'web one'", "a");
    assert_matches("'web", "");
    assert_matches("tag:team", "ab");
    assert_matches("tag:env=prod", "a");
    assert_matches("tag:team=prod", "");
    assert_matches("!tag:team", "c");
}

static void assert_order(int column, bool descending, const char *ids)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        g_ptr_array_add(sorted, (gpointer)rows[i]);
    rows_sort(sorted, 0, columns, column, descending);
    for (guint i = 0; i < sorted->len; i++)
        assert_int_equal(*((Row)sorted->pdata[i])[LIST_ID], ids[i]);
}

TEST(rows_sort_orders_numbers_by_value_and_puts_blanks_last)
{
    assert_order(4, false, "cba");
    assert_order(LIST_NAME, false, "bac");
    assert_order(LIST_NAME, true, "abc");
}

TEST(rows_sort_gives_the_same_order_page_by_page)
{
    enum { COUNT = 200 };
    char ids[COUNT][4], names[COUNT][4];
    const char *cells[COUNT][2];
    g_autoptr(GPtrArray) paged = g_ptr_array_new();
    for (guint page = 1; paged->len < COUNT; page += 3) {
        guint sorted = paged->len;
        for (guint i = sorted; i < MIN(sorted + page, COUNT); i++) {
            g_snprintf(ids[i], sizeof ids[i], "%03u", i * 37 % COUNT);
            g_snprintf(names[i], sizeof names[i], "%02u", i * 11 % 23);
            cells[i][LIST_ID] = ids[i];
            cells[i][LIST_NAME] = i % 7 ? names[i] : "";
            g_ptr_array_add(paged, (gpointer)cells[i]);
        }
        rows_sort(paged, sorted, columns, LIST_NAME, true);
    }
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    for (guint i = 0; i < COUNT; i++)
        g_ptr_array_add(whole, (gpointer)cells[i]);
    rows_sort(whole, 0, columns, LIST_NAME, true);
    for (guint i = 0; i < COUNT; i++)
        assert_ptr_equal(paged->pdata[i], whole->pdata[i]);
}
