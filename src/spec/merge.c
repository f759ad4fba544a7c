/* Making edits to a live spec. Only what an edit changes is held to its field's limits. */
#include "base/text.h"
#include "spec/secret.h"
#include "spec/spec.h"

static cJSON *merge_value(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors);

static cJSON *merge_scalar(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors)
{
    /* What means the same keeps AWS's spelling. */
    if (live && (json_is(edit, "", SECRET_MASK) || field_equal(field, live, edit)))
        return json_copy(live);
    g_autoptr(GError) error = NULL;
    if (!field_check(field, edit, &error))
        notice_add(errors, "out-of-range", path, "%s", error->message);
    return json_copy(edit);
}

static cJSON *merge_map(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors)
{
    cJSON *map = cJSON_IsObject(live) ? json_copy(live) : cJSON_CreateObject();
    json_each (member, edit) {
        g_autofree char *member_path = spec_path_to_key(path, member->string);
        const cJSON *old = json_member(live, member->string);
        json_set(map, member->string,
                 cJSON_IsNull(member) ? NULL : merge_scalar(field->fields, old, member, member_path, errors));
    }
    return map;
}

static cJSON *merge_block(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors)
{
    bool is_new = !cJSON_IsObject(live);
    cJSON *block = is_new ? cJSON_CreateObject() : json_copy(live);
    field_each (row, field) {
        const cJSON *member = json_member(edit, row->key), *old = json_member(live, row->key);
        if (!member && !is_new)
            continue;
        g_autofree char *member_path = spec_path_to_key(path, row->key);
        g_autoptr(cJSON) value = member ? merge_value(row, old, member, member_path, errors) : NULL;
        if (!value_is_empty(value))
            json_set(block, row->key, g_steal_pointer(&value));
        else if ((row->flags & FIELD_REQUIRED) && (is_new ? !row->preset : old != NULL))
            notice_add(errors, "missing-key", member_path, "%s", is_new ? "is required" : "cannot be cleared");
        else if (row->preset && !(is_new && (row->flags & FIELD_FILLED)))
            json_set(block, row->key, field_parse(row, row->preset, NULL));
        else
            json_set(block, row->key, NULL);
    }
    return block;
}

/* NULL for a classification that is removed, or that is left with nothing to set. */
static cJSON *merge_entry(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors)
{
    bool is_classification = field->flags & FIELD_AWS_SHAPE;
    if (is_classification && cJSON_IsNull(json_get(edit, "Properties")) &&
        !json_first(json_get(edit, "Configurations")))
        return NULL;
    g_autoptr(cJSON) entry = merge_block(field, live, edit, path, errors);
    const char *old_name = field->identity ? json_string(live, field->identity) : NULL;
    /* So that paths with its live name still find it. */
    if (old_name && json_member(entry, "id") && !json_is(entry, field->identity, old_name))
        json_append(json_ensure(entry, "former_ids", cJSON_CreateArray), json_new_string(old_name));
    return is_classification && cJSON_GetArraySize(entry) < 2 ? NULL : g_steal_pointer(&entry);
}

static cJSON *merge_list(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors)
{
    bool keeps_others = (field->flags & FIELD_PARTIAL) && cJSON_IsArray(live);
    cJSON *entries = keeps_others ? json_copy(live) : cJSON_CreateArray();
    json_each (edited, edit) {
        const cJSON *old = field_pair_entry(field, live, edited);
        g_autofree char *entry_path = spec_path_to_entry(path, field, old ? live : edit, old ? old : edited);
        cJSON *entry = merge_entry(field, old, edited, entry_path, errors);
        cJSON *place = keeps_others && old ? field_pair_entry(field, entries, old) : NULL;
        if (place && entry)
            cJSON_ReplaceItemViaPointer(entries, place, entry);
        else if (place)
            cJSON_Delete(cJSON_DetachItemViaPointer(entries, place));
        else
            json_append(entries, entry);
    }
    return entries;
}

static bool only_clears(const cJSON *edit)
{
    json_each (member, edit)
        if (!only_clears(member))
            return false;
    return cJSON_IsNull(edit) || (cJSON_IsObject(edit) && edit->child);
}

/* Clearing never makes a block out of its defaults, such as an idle timeout that nobody asked for. */
static bool leaves_no_block(const Field *field, const cJSON *live, const cJSON *edit)
{
    bool names_all = true;
    field_each (row, field)
        names_all = names_all && cJSON_IsNull(json_member(edit, row->key));
    return names_all || (!live && only_clears(edit));
}

static cJSON *merge_value(const Field *field, const cJSON *live, const cJSON *edit, const char *path, cJSON *errors)
{
    if (cJSON_IsNull(edit) || (field->type == FIELD_BLOCK && leaves_no_block(field, live, edit)))
        return NULL;
    if (field->type == FIELD_BLOCK)
        return edit->child ? merge_block(field, live, edit, path, errors) : json_copy(live);
    if (field->type == FIELD_MAP)
        return merge_map(field, live, edit, path, errors);
    if (field->type != FIELD_LIST)
        return merge_scalar(field, live, edit, path, errors);
    if (!field->identity && live) {
        g_autoptr(cJSON) whole = merge_list(field, NULL, edit, path, NULL);
        if (field_equal(field, live, whole))
            return json_copy(live);
    }
    return merge_list(field, live, edit, path, errors);
}

cJSON *spec_merge(const Field *root, const cJSON *live, const cJSON *edits, cJSON *errors)
{
    return merge_block(root, live, edits, "", errors);
}
