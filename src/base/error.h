/* Errors that callers only show. Those that callers tell apart have a domain of their own. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define EMRALD_ERROR (emrald_error_quark())
GQuark emrald_error_quark(void);

/* Sets `error` and returns false. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
