/* The files of share/ that are compiled in, so that the program runs from wherever it is put. */
#pragma once

typedef struct {
    const char *name; /* relative to share/, as in "themes/dark.cfg" */
    const char *text;
} EmbeddedFile;

/* Ends with a row whose name is NULL. */
extern const EmbeddedFile embedded_files[];

/* NULL when there is no such file. */
const char *embedded_text(const char *name);
