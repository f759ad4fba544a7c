/* Text to read and copy. */
#include "ui/views/views.h"

typedef struct {
    View view;
    char *title, *text;
} Pager;

static void draw(View *view, Rect rect)
{
    page_begin(&view->page, rect.width);
    page_text(&view->page, STYLE_TEXT, 0, ((Pager *)view)->text);
    page_draw(&view->page, rect);
}

static void title(View *view, Line *line, G_GNUC_UNUSED Line *aside)
{
    line_add(line, STYLE_STRONG, ((Pager *)view)->title);
}

static void copy(View *view)
{
    clipboard_copy(view->app, ((Pager *)view)->text, "the text");
}

static void clear(View *view)
{
    g_free(((Pager *)view)->title);
    g_free(((Pager *)view)->text);
}

ACTION_TABLE(pager_actions) = {
    {"yank", "y", "copy", "Copy all of it to the clipboard", copy},
    {0},
};

static const ViewType pager_type = {.draw = draw, .title = title, .actions = pager_actions, .clear = clear};

void pager_open(App *app, const char *heading, const char *text)
{
    Pager *pager = view_open(app, &pager_type, sizeof *pager);
    pager->title = g_strdup(heading);
    pager->text = g_strdup(text);
}
