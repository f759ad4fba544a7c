/* A path, taken apart against the field table. */
#pragma once

#include "spec/field.h"

typedef enum { PATH_KEY, PATH_ENTRY, PATH_MAP_KEY } PathKind;

typedef struct {
    PathKind kind;
    const Field *field; /* the key's row, the entry's list or the map's value */
    char *text;         /* the key or the selector */
} PathStep;

/* Of PathStep, and empty for "". The caller frees it. */
GArray *path_parse(const Field *root, const char *path, GError **error);

/* What `step` names within `node`, or NULL. */
cJSON *path_follow(const PathStep *step, const cJSON *node);

/* Where the path ends in PATH=VALUE: at the first "=" outside brackets, or at the end. */
const char *path_end(const char *assignment);
