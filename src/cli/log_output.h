/* A log on standard output. Tabs and line ends are kept, and all else is as print_form has it. */
#pragma once

#include "insight/log.h"

/* Prints from the offset `printed`, which it moves on, until the read that is under way has ended. False if the
 * output takes no more; that is no error when its reader has merely had enough. */
bool log_output_print(Log *log, gint64 *printed, GError **error);
