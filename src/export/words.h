/* What shell scripts and HCL have in common: comments and names. */
#pragma once

#include <glib.h>

/* Appends a comment of one line, whatever the text holds. */
void words_comment(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A name of small letters, digits and "_" that is like `text` and not yet in the set `taken`, which then owns it. */
const char *words_new_name(GHashTable *taken, const char *text);
/* Such a set. */
GHashTable *words_new_names(void);
