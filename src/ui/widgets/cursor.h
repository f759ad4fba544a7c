/* The selected line of a table or a page, and how far that is scrolled. */
#pragma once

#include "ui/widgets/canvas.h"

enum { CURSOR_MARK_WIDTH = 2 };

typedef struct {
    int index; /* -1 where no line can be selected */
    int top, count;
    Rect rect;       /* where its lines were last drawn */
    GPtrArray *keys; /* for each line a name, or NULL if it cannot be selected. NULL when every line can be */
} Cursor;

/* Goes `steps` selectable lines down, or up; where the next is out of sight, a step scrolls one line. */
void cursor_move(Cursor *cursor, int steps);
/* Selects what is drawn on that line of the screen. False if nothing there can be selected. */
bool cursor_click(Cursor *cursor, int y);
/* Scrolls as little as will show line `index`. */
void cursor_reveal(Cursor *cursor, int index);
/* Draws line `index` with its margin, and as selected if it is. */
void cursor_draw_line(const Cursor *cursor, int index, const Line *line, int bar_width);
