/* One line of text being typed, with the editing keys of a shell. */
#pragma once

#include "ui/terminal.h"
#include "ui/widgets/canvas.h"

typedef struct {
    GString *text;
    gsize at;      /* the caret, in bytes */
    bool hidden;   /* shown as dots */
    bool replaces; /* the text is selected: typing replaces it, and any other key keeps it */
} Editor;

Editor *editor_new(const char *text);
/* Wipes the text. */
void editor_free(Editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_free)

void editor_set(Editor *editor, const char *text);
/* False for a key that is not the editor's. */
bool editor_key(Editor *editor, const Key *key);
/* Fills `rect`, wrapping over its lines and scrolling to keep the caret in sight. */
void editor_draw(const Editor *editor, Rect rect);
/* The lines that it needs at `width`. */
int editor_height(const Editor *editor, int width);
