#include "spec/walk.h"

#include "spec/spec.h"

typedef struct {
    PlaceVisitor visit;
    gpointer data;
} Walk;

static void walk_place(const Walk *walk, const Place *place);

static void walk_key(const Walk *walk, const Place *parent, const Field *field, const char *key)
{
    const cJSON *before = json_member(parent->before, key);
    cJSON *after = json_member(parent->after, key);
    if (!before && !after)
        return;
    g_autofree char *path = spec_path_to_key(parent->path, key);
    walk_place(walk, &(Place){parent, field, key, path, before, after});
}

static void walk_entry(const Walk *walk, const Place *list, const cJSON *before, cJSON *after)
{
    bool by_live_name = before && (list->field->identity || !after);
    g_autofree char *path = spec_path_to_entry(list->path, list->field, by_live_name ? list->before : list->after,
                                               by_live_name ? before : after);
    walk_place(walk, &(Place){list, list->field, NULL, path, before, after});
}

static void walk_list(const Walk *walk, const Place *list)
{
    const Field *field = list->field;
    const cJSON *in_turn = json_first(list->before);
    json_each (entry, list->after) {
        walk_entry(walk, list, field->identity ? field_pair_entry(field, list->before, entry) : in_turn, entry);
        in_turn = in_turn ? in_turn->next : NULL;
    }
    for (const cJSON *old = field->identity ? json_first(list->before) : in_turn; old; old = old->next)
        if (!field_pair_entry(field, list->after, old))
            walk_entry(walk, list, old, NULL);
}

static void walk_map(const Walk *walk, const Place *map)
{
    json_each (member, map->after)
        walk_key(walk, map, map->field->fields, member->string);
    json_each (member, map->before)
        if (!json_member(map->after, member->string))
            walk_key(walk, map, map->field->fields, member->string);
}

static void walk_place(const Walk *walk, const Place *place)
{
    if (!walk->visit(place, walk->data))
        return;
    FieldType type = place->key ? place->field->type : FIELD_BLOCK;
    if (type == FIELD_LIST)
        walk_list(walk, place);
    else if (type == FIELD_MAP)
        walk_map(walk, place);
    else if (type == FIELD_BLOCK)
        field_each (row, place->field)
            if (!(row->flags & FIELD_STATUS))
                walk_key(walk, place, row, row->key);
}

void spec_walk(const Field *root, const cJSON *before, const cJSON *after, PlaceVisitor visit, gpointer data)
{
    walk_place(&(Walk){visit, data}, &(Place){NULL, root, "", "", before, (cJSON *)after});
}

Cost place_cost(const Place *place)
{
    return place->field->cost || !place->parent ? place->field->cost : place_cost(place->parent);
}

const char *place_note(const Place *place)
{
    return place->field->note || place->field->cost || !place->parent ? place->field->note : place_note(place->parent);
}
