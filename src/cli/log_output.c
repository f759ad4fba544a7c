#include "cli/log_output.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/print.h"

enum { BLOCK = 256 * 1024, LONGEST_CHARACTER = 4 };

static bool is_plain(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

static GString *printable(const GString *bytes)
{
    GString *text = g_string_sized_new(bytes->len);
    for (const char *at = bytes->str, *end = at + bytes->len, *run; (run = at) < end;) {
        while (at < end && is_plain(*at))
            at++;
        g_string_append_len(text, run, at - run);
        for (run = at; at < end && (*at & 0x80);)
            at++;
        if (at > run) {
            g_autofree char *raw = g_strndup(run, at - run);
            g_autofree char *shown = print_form(raw);
            g_string_append(text, shown);
        } else if (at < end) {
            g_string_append(text, *at != '\r' ? "?" : at[1] == '\n' ? "" : "\n");
            at++;
        }
    }
    return text;
}

/* Leaves for the next block a last character that may go on there. */
static void trim_to_whole(GString *bytes)
{
    for (gsize back = 1; back < LONGEST_CHARACTER && back <= bytes->len; back++) {
        const char *at = bytes->str + bytes->len - back;
        if ((*at & 0xC0) == 0x80)
            continue;
        if (*at == '\r' || (gsize)g_utf8_skip[(guchar)*at] > back)
            g_string_truncate(bytes, bytes->len - back);
        return;
    }
}

static bool write_all(const GString *text, GError **error)
{
    for (gsize done = 0; done < text->len;) {
        ssize_t written = write(STDOUT_FILENO, text->str + done, text->len - done);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1, -1);
        else if (written < 0)
            return errno != EPIPE && error_set(error, "cannot write all of the output: %s", g_strerror(errno));
        done += MAX(written, 0);
    }
    return true;
}

/* While the download lasts nothing may block, or S3 would hang up on a pager that is slow to read. */
bool log_output_print(Log *log, gint64 *printed, GError **error)
{
    for (;;) {
        bool is_loading = log_status(log)->loading;
        LogText *text = log_text(log);
        gint64 left = text ? log_text_length(text) - *printed : 0;
        if (!is_loading && left <= 0)
            return true;
        if (is_loading && (left < LONGEST_CHARACTER || poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1, 0) <= 0)) {
            g_main_context_iteration(NULL, TRUE);
            continue;
        }
        g_autoptr(GString) bytes = log_text_read(text, *printed, is_loading ? PIPE_BUF : BLOCK);
        if (is_loading || left > BLOCK)
            trim_to_whole(bytes);
        *printed += (gint64)bytes->len;
        g_autoptr(GString) shown = printable(bytes);
        if (!write_all(shown, error))
            return false;
        g_main_context_iteration(NULL, FALSE);
    }
}
