/* The files that emrald keeps under its state folder: versioned JSON, private to the user, replaced atomically. */
#pragma once

#include "base/json.h"

/* The demo account has a folder of its own. */
void store_use_demo(bool demo);
bool store_is_demo(void);

/* The caller frees the path. */
char *store_folder(const char *name);
/* The file for `name`, which may be any text, in `folder`. The caller frees the path. */
char *store_file(const char *folder, const char *name);

/* An array of the documents in `folder` that were written at `since` or later. A damaged one is passed over, and one
 * from a newer emrald is an error. The caller frees it. */
cJSON *store_read_all(const char *folder, gint64 since, GError **error);

/* These two leave alone a file from a newer emrald. Removing a missing file is no fault. */
bool store_write(const char *path, const cJSON *document, GError **error);
bool store_remove(const char *path, GError **error);
