/* A line of styled text. All text reaches the screen through line_add, which makes it safe for this terminal. */
#pragma once

#include "ui/theme.h"

typedef struct {
    gunichar c;
    guint8 style, width;
} Glyph;

/* Of Glyph. */
typedef GArray Line;

Line *line_new(void);
/* A new line that holds `text`. */
Line *line_of(Style style, const char *text);
void line_free(gpointer line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Line, line_free)

#define line_glyph(line, i) (&g_array_index((line), Glyph, (i)))

/* NULL adds nothing. */
void line_add(Line *line, Style style, const char *text);
void line_addf(Line *line, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* As line_add, and frees `text`. */
void line_take(Line *line, Style style, char *text);
void line_append(Line *line, const Line *more);
/* A key and what it does. */
void line_add_hint(Line *line, const char *key, const char *hint);
/* A bar of `width` columns, filled to `fraction`. */
void line_add_bar(Line *line, double fraction, int width);

int line_width(const Line *line);
/* Adds spaces up to `width`. */
void line_pad(Line *line, int width);
/* Shortens it to `width`, with an ellipsis where text is lost. */
void line_cut(Line *line, int width);
/* Cuts or pads it to just `width`. */
void line_fit(Line *line, int width);
/* Puts `right` at the right edge of `width`, cutting `line` if it must. */
void line_align_right(Line *line, const Line *right, int width);
void line_restyle(Line *line, Style style);

/* Of Line: `line` broken at spaces, with each line after the first indented. The caller frees it. */
GPtrArray *line_wrap(const Line *line, int width, int indent);
/* Its text without styles. The caller frees it. */
char *line_text(const Line *line);
