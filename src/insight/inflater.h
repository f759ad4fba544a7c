/* A place in a file of gzip members, from which their text can be read on. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Inflater Inflater;

/* At the start of `fd`, which is borrowed and may still be growing. */
Inflater *inflater_new(int fd);
/* About 40 KiB, and independent of the original. */
Inflater *inflater_copy(Inflater *inflater);
void inflater_free(gpointer inflater);

/* Does a bounded amount of work, and adds the bytes that it put in `out` to `filled`, which stays within `size`.
 * False when it can go no further: the file has no more for now, or `error` is set. */
bool inflater_read(Inflater *inflater, char *out, gsize size, gsize *filled, GError **error);

/* How much of the file it has taken in. */
gint64 inflater_consumed(const Inflater *inflater);
/* Whether the file would be cut short if it ended here. */
bool inflater_is_within_member(const Inflater *inflater);
