/* Rows in aligned columns on standard output. A terminal gets only the columns that fit it. */
#pragma once

#include "state/listing.h"

/* `rows` is of Row. A column with no title is left out. */
void table_print(const Column *columns, const GPtrArray *rows);
