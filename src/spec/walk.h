/* Visiting every value of a spec, beside what it was. */
#pragma once

#include "spec/field.h"

/* One place in a spec: a block's field, a list's entry or a map's value. Its members last for the visit. */
typedef struct Place Place;
struct Place {
    const Place *parent; /* NULL at the root */
    const Field *field;  /* an entry's is its list's */
    const char *key;     /* NULL for an entry */
    const char *path;
    const cJSON *before; /* either may be NULL */
    cJSON *after;
};

/* Returns whether to go on into the place's parts. It may change them, but not its own place in its parent. */
typedef bool (*PlaceVisitor)(const Place *place, gpointer data);

/* Visits every place that either spec has, in the order of the field table, but for what is only status. Entries are
 * paired by identity, or else by position. */
void spec_walk(const Field *root, const cJSON *before, const cJSON *after, PlaceVisitor visit, gpointer data);

/* The row that gives a place its cost, and the one that says why: its own or an ancestor's. The note may be NULL. */
Cost place_cost(const Place *place);
const char *place_note(const Place *place);
