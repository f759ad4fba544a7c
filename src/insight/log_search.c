#include "insight/log_search.h"

#include <string.h>

#include "aws/transport.h"

/* A slice is read with a margin on both sides, which no match is longer than. */
enum { SLICE = 256 * 1024, MARGIN = 1024, WAIT_MS = 30 };

struct LogSearch {
    Log *log;
    GRegex *pattern;
    gint64 from, at, searched;
    bool backwards, has_gone_round;
    LogFound found;
    gpointer data;
    guint source;
};

static GRegex *compile(const char *pattern, GRegexCompileFlags flags)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE | flags, 0, NULL);
}

GRegex *log_pattern_of_text(const char *text)
{
    if (!*text || strlen(text) > MARGIN)
        return NULL;
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return compile(escaped, g_str_equal(text, lower) ? G_REGEX_CASELESS : 0);
}

GRegex *log_pattern_of_errors(void)
{
    return compile("\\b(?:ERROR|FATAL|SEVERE|FAILED)\\b|Exception\\b|Error:|\\b(?:fatal )?error:|Traceback \\(|"
                   "Step failed|command not found|Command exiting with ret '[1-9]",
                   0);
}

GRegex *log_pattern_of_application(void)
{
    return compile("application_\\d{10,16}_\\d{4,10}", 0);
}

static void conclude(LogSearch *search, gint64 start, gint64 end)
{
    LogFound found = search->found;
    gpointer data = search->data;
    log_search_cancel(search);
    found(start, end, data);
}

/* Looks for a match that starts from `low` and before `high`. True if the search has ended. */
static bool search_slice(LogSearch *search, LogText *text, gint64 low, gint64 high)
{
    gint64 base = MAX(0, low - MARGIN), start = -1, end = -1;
    g_autoptr(GString) bytes = log_text_read(text, base, high + MARGIN - base);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(search->pattern, bytes->str, (gssize)bytes->len, (int)(low - base), 0, &match, NULL);
    for (int first, last; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &first, &last) &&
                          base + first < high && (start < 0 || search->backwards);
         g_match_info_next(match, NULL)) {
        start = base + first;
        end = base + last;
    }
    search->searched += high - low;
    search->at = search->backwards ? low : high;
    if (start >= 0)
        conclude(search, start, end);
    return start >= 0;
}

static gboolean step(gpointer data)
{
    LogSearch *search = data;
    search->source = 0;
    LogText *text = log_text(search->log);
    bool may_grow = log_status(search->log)->loading && !search->backwards && !search->has_gone_round;
    gint64 length = text ? log_text_length(text) : 0, at = MIN(search->at, length);
    gint64 floor = search->has_gone_round ? search->from : 0;
    gint64 ceiling = search->has_gone_round ? MIN(search->from, length) : length - (may_grow ? MARGIN : 0);
    gint64 low = search->backwards ? MAX(floor, at - SLICE) : at;
    gint64 high = search->backwards ? at : MIN(ceiling, at + SLICE);
    if (low < high && search_slice(search, text, low, high))
        return G_SOURCE_REMOVE;
    if (low >= high && search->has_gone_round) {
        conclude(search, -1, -1);
        return G_SOURCE_REMOVE;
    }
    if (low >= high && !may_grow) {
        search->has_gone_round = true;
        search->at = search->backwards ? length : 0;
    }
    search->source = g_timeout_add_full(NETWORK_PRIORITY, low >= high && may_grow ? WAIT_MS : 0, step, search, NULL);
    return G_SOURCE_REMOVE;
}

LogSearch *log_search_start(Log *log, GRegex *pattern, gint64 from, bool backwards, LogFound found, gpointer data)
{
    LogSearch *search = g_new(LogSearch, 1);
    *search = (LogSearch){log, g_regex_ref(pattern), from, from, .backwards = backwards, .found = found, .data = data};
    search->source = g_timeout_add_full(NETWORK_PRIORITY, 0, step, search, NULL);
    return search;
}

void log_search_cancel(LogSearch *search)
{
    g_clear_handle_id(&search->source, g_source_remove);
    g_regex_unref(search->pattern);
    g_free(search);
}

double log_search_progress(const LogSearch *search)
{
    const LogText *text = log_text(search->log);
    return text ? MIN(1, (double)search->searched / (double)MAX(1, log_text_length(text))) : 0;
}
