/* Themes: how each style of text looks, on a terminal with any number of colours. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    STYLE_TEXT,
    STYLE_DIM,
    STYLE_STRONG,
    STYLE_HEADING,
    STYLE_KEY,
    STYLE_BORDER,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_DANGER,
    STYLE_CHANGED,
    STYLE_SELECTED,
    STYLE_INPUT,
    STYLE_HEADER,
    STYLE_BADGE,
    STYLE_COUNT,
} Style;

enum { COLOUR_DEFAULT = -1 };

typedef struct {
    short foreground, background;
    unsigned attributes; /* curses' own */
} Look;

typedef struct {
    Look looks[STYLE_COUNT];
} Theme;

/* The user's theme of that name, or else the built-in one; NULL is the default. `colours` is the terminal's number. */
bool theme_load(Theme *theme, const char *name, int colours, GError **error);

/* Gives the header a colour, where the terminal has it. */
bool theme_colour_header(Theme *theme, const char *colour, int colours, GError **error);
