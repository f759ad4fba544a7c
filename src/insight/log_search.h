/* A search through a log, done a slice at a time between the main loop's other work. */
#pragma once

#include "insight/log.h"

/* Patterns, which match bytes. The caller frees them. */

/* That very text; in either case, unless it has a capital. NULL for one that is empty or too long. */
GRegex *log_pattern_of_text(const char *text);
/* The words with which Hadoop, Spark, Python and the shell report a failure. */
GRegex *log_pattern_of_errors(void);
/* A YARN application's id. */
GRegex *log_pattern_of_application(void);

typedef struct LogSearch LogSearch;

/* `start` is -1 where nothing matches. The LogSearch is gone by then. */
typedef void (*LogFound)(gint64 start, gint64 end, gpointer data);

/* Finds the first match at or after `from`, or the last before it, going round at the end. It waits for text that is
 * still to come. Cancel it before the log is freed. */
LogSearch *log_search_start(Log *log, GRegex *pattern, gint64 from, bool backwards, LogFound found, gpointer data);
void log_search_cancel(LogSearch *search);

/* From 0 to 1. */
double log_search_progress(const LogSearch *search);
