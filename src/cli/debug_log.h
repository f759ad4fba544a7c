/* Where --debug's lines go. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void debug_log_to_stderr(void);

/* For the terminal UI, which has the screen: a private file under the state folder, begun afresh. */
bool debug_log_to_file(GError **error);
