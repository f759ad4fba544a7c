#include "ui/views/row_filter.h"

#include <string.h>

enum { ANY_COLUMN = -1, TAG = -2 };

typedef struct {
    int column;
    const char *text;
    const char *tag_value; /* NULL for any */
    bool is_negated;
} Term;

struct RowFilter {
    const Column *columns;
    int tags_column; /* -1 where there is none */
    GStrv words;
    GArray *terms;
};

/* "type" also names "instance_type", and "vpc" names "vpc_id". */
static int find_column(const Column *columns, const char *name)
{
    for (int i = 0; columns[i].key; i++) {
        g_auto(GStrv) parts = g_strsplit(columns[i].key, "_", -1);
        if (g_str_equal(columns[i].key, name) || g_strv_contains((const char *const *)parts, name))
            return i;
    }
    return ANY_COLUMN;
}

/* The term borrows from `word`, which it cuts up. */
static Term parse_term(const Column *columns, char *word)
{
    Term term = {.column = ANY_COLUMN, .is_negated = word[0] == '!' && word[1]};
    word += term.is_negated;
    char *colon = strchr(word, ':');
    g_autofree char *name = colon ? g_ascii_strdown(word, colon - word) : NULL;
    if (name)
        term.column = g_str_equal(name, "tag") ? TAG : find_column(columns, name);
    term.text = term.column == ANY_COLUMN ? word : colon + 1;
    char *equals = term.column == TAG ? strchr(colon, '=') : NULL;
    if (equals) {
        *equals = '\0';
        term.tag_value = equals + 1;
    }
    return term;
}

RowFilter *row_filter_new(const Column *columns, const char *text)
{
    RowFilter *filter = g_new0(RowFilter, 1);
    filter->columns = columns;
    filter->tags_column = find_column(columns, "tags");
    if (!g_shell_parse_argv(text, NULL, &filter->words, NULL))
        filter->words = g_strsplit(text, " ", -1);
    filter->terms = g_array_new(FALSE, FALSE, sizeof(Term));
    for (char **word = filter->words; *word; word++) {
        Term term = parse_term(columns, *word);
        g_array_append_val(filter->terms, term);
    }
    return filter;
}

void row_filter_free(RowFilter *filter)
{
    g_strfreev(filter->words);
    g_array_unref(filter->terms);
    g_free(filter);
}

bool row_filter_needs_tags(const RowFilter *filter)
{
    for (guint i = 0; filter->tags_column < 0 && i < filter->terms->len; i++)
        if (g_array_index(filter->terms, Term, i).column == TAG)
            return true;
    return false;
}

/* `lines` has a key=value on each line. */
static bool has_tag(const char *lines, const Term *term)
{
    size_t length = strlen(term->text);
    for (const char *line = lines, *end = NULL; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        if (g_ascii_strncasecmp(line, term->text, length) != 0 || line[length] != '=')
            continue;
        const char *found = strcasestr(line + length + 1, term->tag_value ? term->tag_value : "");
        if (found && found <= end)
            return true;
    }
    return false;
}

static bool map_has_tag(const cJSON *tags, const Term *term)
{
    json_each (tag, tags)
        if (g_ascii_strcasecmp(tag->string, term->text) == 0 &&
            (!term->tag_value || strcasestr(json_text(tag, ""), term->tag_value)))
            return true;
    return false;
}

static bool term_matches(const RowFilter *filter, const Term *term, Row row, const cJSON *tags)
{
    if (term->column == TAG)
        return filter->tags_column < 0 ? map_has_tag(tags, term) : has_tag(row[filter->tags_column], term);
    if (term->column != ANY_COLUMN)
        return strcasestr(row[term->column], term->text);
    for (int i = 0; filter->columns[i].key; i++)
        if (filter->columns[i].title && filter->columns[i].type != COLUMN_TIME && strcasestr(row[i], term->text))
            return true;
    return false;
}

bool row_filter_matches(const RowFilter *filter, Row row, const cJSON *tags)
{
    for (guint i = 0; i < filter->terms->len; i++) {
        const Term *term = &g_array_index(filter->terms, Term, i);
        if (term_matches(filter, term, row, tags) == term->is_negated)
            return false;
    }
    return true;
}

typedef struct {
    int column, sign;
    bool is_number;
} Order;

static int compare_rows(gconstpointer first, gconstpointer second, gpointer data)
{
    const Order *order = data;
    Row a = *(const Row *)first, b = *(const Row *)second;
    const char *x = a[order->column], *y = b[order->column];
    if (!*x != !*y)
        return *x ? -1 : 1;
    int by_length = order->is_number ? (int)strlen(x) - (int)strlen(y) : 0;
    int result = by_length ? by_length : strcasecmp(x, y);
    return result ? result * order->sign : strcmp(a[LIST_ID], b[LIST_ID]);
}

/* How many of the first `count` rows come before `row`. */
static guint place_of(Row row, const GPtrArray *rows, guint count, Order *order)
{
    guint low = 0;
    while (low < count) {
        guint middle = low + (count - low) / 2;
        if (compare_rows((gconstpointer)&rows->pdata[middle], (gconstpointer)&row, order) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void rows_sort(GPtrArray *rows, guint sorted, const Column *columns, int column, bool descending)
{
    Order order = {column, descending ? -1 : 1, columns[column].type == COLUMN_NUMBER};
    g_autoptr(GPtrArray) added = g_ptr_array_sized_new(rows->len - sorted);
    for (guint i = sorted; i < rows->len; i++)
        g_ptr_array_add(added, rows->pdata[i]);
    g_ptr_array_sort_with_data(added, compare_rows, &order);
    /* From the last to the first, so that no row is moved twice. */
    for (guint i = added->len; i-- > 0;) {
        guint place = place_of(added->pdata[i], rows, sorted, &order);
        gpointer *at = rows->pdata + place;
        memmove((void *)(at + i + 1), (void *)at, (sorted - place) * sizeof *at);
        at[i] = added->pdata[i];
        sorted = place;
    }
}
