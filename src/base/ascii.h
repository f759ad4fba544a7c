/* Text for a terminal whose locale is not UTF-8. */
#pragma once

#include <glib.h>

/* UTF-8 `text` in ASCII alone: "→" becomes "->", "é" becomes "e", and what has no stand-in "?". The caller frees it. */
char *ascii_from_text(const char *text);
