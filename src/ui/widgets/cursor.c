#include "ui/widgets/cursor.h"

/* The lines that stay in sight around the selection of a page, where headings and remarks are. */
enum { CONTEXT_LINES = 2 };

static bool can_select(const Cursor *cursor, int index)
{
    return index >= 0 && index < cursor->count && (!cursor->keys || cursor->keys->pdata[index]);
}

static void scroll_to(Cursor *cursor, int top)
{
    cursor->top = CLAMP(top, 0, MAX(0, cursor->count - cursor->rect.height));
}

void cursor_reveal(Cursor *cursor, int index)
{
    int context = cursor->keys && cursor->rect.height > 3 * CONTEXT_LINES ? CONTEXT_LINES : 0;
    int least = index + context - cursor->rect.height + 1;
    scroll_to(cursor, index < 0 ? cursor->top : MIN(MAX(cursor->top, least), index - context));
}

static void step(Cursor *cursor, int direction)
{
    int first = cursor->top - 1, last = cursor->top + cursor->rect.height;
    int next = direction > 0 ? MAX(cursor->index + 1, first) : MIN(cursor->index - 1, last);
    for (; next >= first && next <= last; next += direction) {
        if (can_select(cursor, next)) {
            cursor->index = next;
            cursor_reveal(cursor, next);
            return;
        }
    }
    scroll_to(cursor, cursor->top + direction);
}

void cursor_move(Cursor *cursor, int steps)
{
    steps = CLAMP(steps, -2 * cursor->count, 2 * cursor->count);
    if (!cursor->keys) {
        cursor->index = MIN(MAX(cursor->index + steps, 0), cursor->count - 1);
        cursor_reveal(cursor, cursor->index);
        return;
    }
    for (int left = ABS(steps); left > 0; left--)
        step(cursor, steps > 0 ? 1 : -1);
}

bool cursor_click(Cursor *cursor, int y)
{
    int row = y - cursor->rect.y;
    if (row < 0 || row >= cursor->rect.height || !can_select(cursor, cursor->top + row))
        return false;
    cursor->index = cursor->top + row;
    return true;
}

void cursor_draw_line(const Cursor *cursor, int index, const Line *line, int bar_width)
{
    bool selected = index == cursor->index;
    g_autoptr(Line) shown = line_of(STYLE_KEY, selected ? "▸ " : "  ");
    line_append(shown, line);
    if (selected) {
        line_pad(shown, MIN(bar_width + CURSOR_MARK_WIDTH, cursor->rect.width));
        for (guint i = 0; i < MIN(shown->len, (guint)(bar_width + CURSOR_MARK_WIDTH)); i++)
            line_glyph(shown, i)->style = STYLE_SELECTED;
    }
    canvas_line(cursor->rect, index - cursor->top, shown);
}
