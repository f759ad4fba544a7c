/* The terminal UI. */
#pragma once

#include "state/session.h"

typedef struct {
    const char *open_id; /* a resource to open at once, or NULL */
    const char *theme;   /* from the command line, or NULL */
} UiOptions;

/* Takes `session`, and returns when the operator leaves. On an error the terminal is as it was. */
bool ui_run(Session *session, const UiOptions *options, GError **error);
