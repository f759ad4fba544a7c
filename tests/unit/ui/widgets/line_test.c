#include "unit.h"

#include "ui/widgets/line.h"

static void assert_line(const Line *line, const char *expected)
{
    g_autofree char *text = line_text(line);
    assert_string_equal(text, expected);
}

TEST(line_takes_no_control_character)
{
    g_autoptr(Line) line = line_of(STYLE_TEXT, "a\033[2J\nb");
    assert_line(line, "a?[2J b");
}

TEST(line_cut_marks_the_loss_and_never_passes_its_width)
{
    for (int width = 0; width < 8; width++) {
        g_autoptr(Line) line = line_of(STYLE_TEXT, "abcdefgh");
        line_cut(line, width);
        assert_int_equal(line_width(line), width);
        assert_true(width < 3 || line_glyph(line, line->len - 1)->c != (gunichar)('a' + width - 1));
    }
}

TEST(line_wrap_breaks_at_spaces_and_inside_a_long_word)
{
    g_autoptr(Line) line = line_of(STYLE_TEXT, "grow the s3://a-long-address");
    g_autoptr(GPtrArray) lines = line_wrap(line, 12, 2);
    assert_int_equal(lines->len, 3);
    assert_line(lines->pdata[0], "grow the");
    assert_line(lines->pdata[1], "  s3://a-lon");
    assert_line(lines->pdata[2], "  g-address");
}

TEST(line_align_right_keeps_the_right_part_whole)
{
    g_autoptr(Line) line = line_of(STYLE_TEXT, "a label that is far too long");
    g_autoptr(Line) right = line_of(STYLE_TEXT, "IN PLACE");
    line_align_right(line, right, 20);
    g_autofree char *text = line_text(line);
    assert_int_equal(line_width(line), 20);
    assert_true(g_str_has_suffix(text, " IN PLACE"));
}
