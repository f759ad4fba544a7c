/* A window on a log of any size. Its place is an offset in the text, so only the lines in sight are ever read. */
#pragma once

#include "insight/log_search.h"
#include "ui/widgets/canvas.h"

typedef struct {
    Log *log;   /* borrowed */
    gint64 top; /* the first piece in sight… */
    int row;    /* …and how many of its wrapped rows are above that */
    int column; /* how far it is scrolled sideways */
    bool wraps;
    bool follows;    /* it stays at the end as the text grows */
    GRegex *pattern; /* what is marked, or NULL */
    gint64 hit;      /* where the match that was last gone to starts, or -1 */
    gint64 bottom;   /* where the text after the last piece in sight starts */
    Rect rect;       /* as it was last drawn */
} LogPane;

/* Goes to the top of another log, which may be NULL. */
void log_pane_show(LogPane *pane, Log *log);
/* The log must have text for these. */
void log_pane_draw(LogPane *pane, Rect rect);
void log_pane_scroll(LogPane *pane, int rows);
/* Brings the match that starts at `hit` into sight, and marks it. */
void log_pane_reveal(LogPane *pane, gint64 hit);
