#include "insight/log_text.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <zlib.h>

#include "unit.h"

enum { MIB = 1 << 20 };

static GString *gzipped(const char *bytes, gsize length)
{
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = length};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
    GString *member = g_string_set_size(g_string_new(NULL), deflateBound(&stream, length));
    stream.next_out = (Bytef *)member->str;
    stream.avail_out = member->len;
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    g_string_truncate(member, stream.total_out);
    deflateEnd(&stream);
    return member;
}

static void feed(LogText *text, const char *bytes, gsize length)
{
    assert_true(log_text_append(text, bytes, length));
    while (log_text_advance(text))
        continue;
}

static void feed_member(LogText *text, const char *bytes, gsize length)
{
    g_autoptr(GString) member = gzipped(bytes, length);
    feed(text, member->str, member->len);
}

static void assert_reads(LogText *text, gint64 offset, const char *expected)
{
    g_autoptr(GString) bytes = log_text_read(text, offset, (gint64)strlen(expected));
    assert_string_equal(bytes->str, expected);
}

TEST(log_text_joins_members_that_come_a_byte_at_a_time)
{
    g_autoptr(LogText) text = log_text_new(NULL);
    for (const char *const *part = (const char *const[]){"one\ntw", "", "o\nthree", NULL}; *part; part++) {
        g_autoptr(GString) member = gzipped(*part, strlen(*part));
        for (gsize i = 0; i < member->len; i++)
            feed(text, member->str + i, 1);
    }
    log_text_end(text);
    assert_null(log_text_fault(text));
    assert_reads(text, 0, "one\ntwo\nthree");
    assert_int_equal(log_text_line_count(text), 3);
}

TEST(log_text_keeps_what_came_before_a_cut_or_damage)
{
    g_autoptr(GString) member = gzipped("whole\n", strlen("whole\n"));
    g_autoptr(LogText) cut = log_text_new(NULL);
    g_autoptr(LogText) damaged = log_text_new(NULL);
    feed(cut, member->str, member->len - 1);
    log_text_end(cut);
    feed(damaged, member->str, member->len);
    feed(damaged, "junk", strlen("junk"));
    assert_contains(log_text_fault(cut)->message, "truncated");
    assert_contains(log_text_fault(damaged)->message, "damaged");
    assert_reads(cut, 0, "whole\n");
    assert_reads(damaged, 0, "whole\n");
}

TEST(log_text_reads_any_part_again_after_its_places_are_thinned)
{
    enum { COUNT = 300 };
    g_autofree char *filler = g_strnfill(MIB - strlen("000\n"), '.');
    g_autoptr(GString) member = gzipped(filler, strlen(filler));
    g_autoptr(LogText) text = log_text_new(NULL);
    for (int i = 0; i < COUNT; i++) {
        g_autofree char *mark = g_strdup_printf("%03d\n", i);
        feed(text, member->str, member->len);
        feed_member(text, mark, strlen(mark));
    }
    assert_int_equal(log_text_length(text), (gint64)COUNT * MIB);
    for (int i = COUNT - 2; i >= 0; i -= 37) {
        g_autofree char *across = g_strdup_printf(".%03d\n.", i);
        assert_reads(text, (gint64)(i + 1) * MIB - 5, across);
        assert_int_equal(log_text_line_at(text, (gint64)(i + 1) * MIB), i + 2);
    }
}

TEST(log_text_cuts_a_long_line_alike_from_both_ends_and_between_characters)
{
    g_autoptr(GString) bytes = g_string_new("short\n");
    for (int i = 0; i < 20000; i++)
        g_string_append(bytes, i == 9000 ? "\n" : "€");
    g_autoptr(LogText) text = log_text_new(NULL);
    feed_member(text, bytes->str, bytes->len);
    for (gint64 start = 0; start < (gint64)bytes->len;) {
        g_autoptr(GString) piece = log_text_piece(text, start);
        assert_in_range(piece->len, 1, 8200);
        assert_true(g_utf8_validate(piece->str, -1, NULL));
        assert_int_equal(log_text_piece_start(text, start), start);
        assert_int_equal(log_text_piece_start(text, start + (gint64)piece->len - 1), start);
        start += (gint64)piece->len;
    }
}

TEST(log_text_reports_a_disk_that_takes_no_more)
{
    g_autoptr(LogText) text = log_text_new(NULL);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool took = log_text_append(text, "too much", strlen("too much"));
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(took);
    assert_contains(log_text_fault(text)->message, "TMPDIR");
}
