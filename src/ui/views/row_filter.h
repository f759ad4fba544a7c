/* Filtering and sorting the rows of a list. */
#pragma once

#include "state/listing.h"

typedef struct RowFilter RowFilter;

/* Terms separated by spaces, all of which must match, in any letter case: TEXT in any column, COLUMN:TEXT (as in
 * state:run and type:m5), tag:KEY and tag:KEY=TEXT. A term that starts with ! must not match. */
RowFilter *row_filter_new(const Column *columns, const char *text);
void row_filter_free(RowFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowFilter, row_filter_free)

/* Whether it has a tag term, while the rows have no tags. */
bool row_filter_needs_tags(const RowFilter *filter);
/* `tags` is a map for such a row, or NULL. */
bool row_filter_matches(const RowFilter *filter, Row row, const cJSON *tags);

/* Rows with no value come last either way, and equal ones are in the order of their ids. The first `sorted`
 * rows are in that order already, so that a list is not sorted all over again for each page. */
void rows_sort(GPtrArray *rows, guint sorted, const Column *columns, int column, bool descending);
