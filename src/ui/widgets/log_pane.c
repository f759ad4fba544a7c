#include "ui/widgets/log_pane.h"

#include <string.h>

enum { LEAST_DIGITS = 3, MARK_WIDTH = 2 };

void log_pane_show(LogPane *pane, Log *log)
{
    *pane = (LogPane){log, .wraps = pane->wraps, .pattern = pane->pattern, .hit = -1, .rect = pane->rect};
}

static int number_width(const LogPane *pane)
{
    return MAX(LEAST_DIGITS, g_snprintf(NULL, 0, "%" G_GINT64_FORMAT, log_text_line_count(log_text(pane->log))));
}

static int text_room(const LogPane *pane)
{
    return MAX(1, pane->rect.width - number_width(pane) - MARK_WIDTH);
}

static void add_bytes(Line *line, Style style, const char *bytes, gsize length)
{
    g_autoptr(GString) text = g_string_sized_new(length);
    for (gsize i = 0; i < length; i++) {
        if (bytes[i] == '\t')
            g_string_append(text, "    ");
        else if (bytes[i] != '\n')
            g_string_append_c(text, bytes[i] ? bytes[i] : '?');
    }
    line_add(line, style, text->str);
}

static Style style_of(const GString *piece)
{
    static GRegex *errors;
    if (!errors)
        errors = log_pattern_of_errors();
    if (g_regex_match_full(errors, piece->str, (gssize)piece->len, 0, 0, NULL, NULL))
        return STYLE_DANGER;
    return strstr(piece->str, "WARN") ? STYLE_WARNING : STYLE_TEXT;
}

static Line *piece_line(const LogPane *pane, const GString *piece, gint64 start)
{
    Line *line = line_new();
    Style style = style_of(piece);
    g_autoptr(GMatchInfo) match = NULL;
    if (pane->pattern)
        g_regex_match_full(pane->pattern, piece->str, (gssize)piece->len, 0, 0, &match, NULL);
    int done = 0;
    for (int first, last; match && g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &first, &last);
         g_match_info_next(match, NULL)) {
        bool is_hit = pane->hit >= start + first && pane->hit < start + last;
        add_bytes(line, style, piece->str + done, first - done);
        add_bytes(line, is_hit ? STYLE_SELECTED : STYLE_CHANGED, piece->str + first, last - first);
        done = last;
    }
    add_bytes(line, style, piece->str + done, piece->len - done);
    return line;
}

typedef struct {
    GPtrArray *lines; /* of Line; there is always one */
    gint64 end;
    bool ends_line;
} Rows;

static void rows_clear(Rows *rows)
{
    g_ptr_array_unref(rows->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static Rows rows_at(const LogPane *pane, gint64 start)
{
    g_autoptr(GString) piece = log_text_piece(log_text(pane->log), start);
    Rows rows = {NULL, start + (gint64)piece->len, piece->len && piece->str[piece->len - 1] == '\n'};
    g_autoptr(Line) line = piece_line(pane, piece, start);
    rows.lines = line_wrap(line, pane->wraps ? text_room(pane) : G_MAXINT, 0);
    return rows;
}

void log_pane_scroll(LogPane *pane, int rows)
{
    LogText *text = log_text(pane->log);
    pane->top = log_text_piece_start(text, pane->top);
    pane->row += rows;
    while (pane->row < 0 && pane->top > 0) {
        pane->top = log_text_piece_start(text, pane->top - 1);
        g_auto(Rows) above = rows_at(pane, pane->top);
        pane->row += (int)above.lines->len;
    }
    for (;;) {
        g_auto(Rows) first = rows_at(pane, pane->top);
        if (pane->row < (int)first.lines->len || first.end >= log_text_length(text)) {
            pane->row = CLAMP(pane->row, 0, (int)first.lines->len - 1);
            return;
        }
        pane->row -= (int)first.lines->len;
        pane->top = first.end;
    }
}

/* The column at which the hit starts, or -1. */
static int hit_column(const Line *line)
{
    int column = 0;
    for (guint i = 0; i < line->len; column += line_glyph(line, i++)->width)
        if (line_glyph(line, i)->style == STYLE_SELECTED)
            return column;
    return -1;
}

void log_pane_reveal(LogPane *pane, gint64 hit)
{
    pane->hit = hit;
    pane->follows = false;
    pane->top = log_text_piece_start(log_text(pane->log), hit);
    pane->row = 0;
    g_auto(Rows) rows = rows_at(pane, pane->top);
    for (guint i = 0; i < rows.lines->len; i++) {
        int column = hit_column(rows.lines->pdata[i]), room = text_room(pane);
        if (column < 0)
            continue;
        pane->row = (int)i;
        pane->column = pane->wraps || column < room * 3 / 4 ? 0 : column - room / 2;
        break;
    }
    log_pane_scroll(pane, -pane->rect.height / 4);
}

/* A row that goes on from the one above has no number. */
static Line *framed(const LogPane *pane, const Line *row, gint64 number)
{
    Line *line = line_new();
    if (number)
        line_addf(line, STYLE_DIM, "%*" G_GINT64_FORMAT, number_width(pane), number);
    line_pad(line, number_width(pane));
    line_add(line, STYLE_KEY, hit_column(row) >= 0 ? "▸ " : "  ");
    guint first = 0;
    for (int column = 0; !pane->wraps && first < row->len && column < pane->column; first++)
        column += line_glyph(row, first)->width;
    if (first < row->len)
        g_array_append_vals(line, line_glyph(row, first), row->len - first);
    return line;
}

/* Of Line. */
static GPtrArray *lay_out(LogPane *pane)
{
    LogText *text = log_text(pane->log);
    GPtrArray *lines = g_ptr_array_new_with_free_func(line_free);
    gint64 number = log_text_line_at(text, pane->top);
    bool starts_line = !pane->top || log_text_line_at(text, pane->top - 1) < number;
    pane->bottom = pane->top;
    for (guint skipped = pane->row; (int)lines->len < pane->rect.height && pane->bottom < log_text_length(text);
         skipped = 0) {
        g_auto(Rows) rows = rows_at(pane, pane->bottom);
        for (guint i = skipped; i < rows.lines->len && (int)lines->len < pane->rect.height; i++)
            g_ptr_array_add(lines, framed(pane, rows.lines->pdata[i], starts_line && !i ? number : 0));
        pane->bottom = rows.end;
        starts_line = rows.ends_line;
        number += rows.ends_line;
    }
    return lines;
}

void log_pane_draw(LogPane *pane, Rect rect)
{
    pane->rect = rect;
    if (pane->follows)
        pane->top = G_MAXINT64;
    log_pane_scroll(pane, pane->follows ? G_MAXSHORT : 0);
    g_autoptr(GPtrArray) lines = lay_out(pane);
    if ((int)lines->len < rect.height && (pane->top || pane->row)) {
        log_pane_scroll(pane, (int)lines->len - rect.height);
        g_ptr_array_unref(lines);
        lines = lay_out(pane);
    }
    for (guint i = 0; i < lines->len; i++)
        canvas_line(rect, (int)i, lines->pdata[i]);
}
