/* The syntax of ~/.aws/config and ~/.aws/credentials, as the AWS CLI reads it. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;         /* what stands between the brackets */
    GHashTable *values; /* by lower-case key; "b = 1" nested under "a =" has the key "a.b" */
} IniSection;

/* IniSection pointers in the order of the text, with the keys of [DEFAULT] in each. The caller frees the array, which
 * wipes the values. An error names the line and never quotes it, as it may hold a secret. */
GPtrArray *ini_parse(const char *text, GError **error);

/* The same for a file; one that does not exist has no sections. An error names the file. */
GPtrArray *ini_read(const char *path, GError **error);
