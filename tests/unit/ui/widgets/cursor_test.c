#include "unit.h"

#include "ui/widgets/cursor.h"

TEST(cursor_in_a_table_stops_at_the_ends_and_stays_in_sight)
{
    Cursor cursor = {.count = 100, .rect.height = 10};
    cursor_move(&cursor, -1);
    assert_int_equal(cursor.index, 0);
    cursor_move(&cursor, G_MAXINT);
    assert_int_equal(cursor.index, 99);
    assert_int_equal(cursor.top, 90);
}

TEST(cursor_in_a_page_scrolls_through_text_that_cannot_be_selected)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_ptr_array_set_size(keys, 30);
    keys->pdata[0] = keys->pdata[3] = keys->pdata[20] = "line";
    Cursor cursor = {.count = 30, .rect.height = 5, .keys = keys};
    cursor_move(&cursor, 1);
    assert_int_equal(cursor.index, 3);
    cursor_move(&cursor, 2);
    assert_int_equal(cursor.index, 3);
    assert_int_equal(cursor.top, 2);
    cursor_move(&cursor, G_MAXINT);
    assert_int_equal(cursor.index, 20);
    assert_int_equal(cursor.top, 25);
    assert_false(cursor_click(&cursor, 1));
}
