/* Times as AWS writes them. Ours are seconds since the epoch. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CLOCK_LATEST 253402300799.0 /* the end of the year 9999 */
#define CLOCK_ISO_8601 "%Y-%m-%dT%H:%M:%SZ"

gint64 clock_now(void);

/* Seconds on a clock that only goes forward. */
double clock_monotonic(void);

/* Reads ISO 8601; a time with no zone is UTC. */
bool clock_parse(const char *text, double *seconds);

/* In UTC, or NULL for a time out of range; the caller frees it. */
char *clock_format(gint64 seconds, const char *format);
