/* Editing a resource as text: what is shown, and the edits that the changed text stands for. */
#pragma once

#include "planner/plan.h"

/* The spec with what is staged, less its typed secrets. The caller frees it. */
char *revision_text(const Plan *plan);

typedef struct {
    const Field *root;
    const cJSON *live; /* NULL for a new cluster */
    cJSON *edits;      /* what is staged, which it changes */
    cJSON *left_out;   /* gets the path of each live value that the text no longer has, and that so stays as it is */
    bool clears;       /* clear those instead */
} Revision;

/* Adds to the edits what differs between the text that was `shown` and the text as `written`. The error lists every
 * fault of the text; the edits may then be half made. */
bool revision_apply(const Revision *revision, const char *shown, const char *written, GError **error);
