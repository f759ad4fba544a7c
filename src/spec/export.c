#include "spec/export.h"

#include "base/text.h"
#include "spec/spec.h"
#include "spec/tables.h"

static bool is_unsaid(const Field *row, const cJSON *value)
{
    return !value || value_is_unknown(value) || (row->flags & (FIELD_STATUS | FIELD_HIDDEN));
}

static cJSON *export_list(const Field *field, const cJSON *entries)
{
    cJSON *exported = cJSON_CreateArray();
    json_each (entry, entries) {
        cJSON *block = json_append(exported, export_block(field, entry));
        const char *name = field->identity ? json_string(entry, field->identity) : NULL;
        int namesakes = 0;
        json_each (other, entries)
            namesakes += name && json_is(other, field->identity, name);
        /* An id ties a spec to one cluster, so it is given only where no name would do. */
        if (field->identity && namesakes != 1)
            json_set(block, "id", json_copy(json_member(entry, "id")));
    }
    return exported;
}

cJSON *export_block(const Field *field, const cJSON *block)
{
    cJSON *exported = cJSON_CreateObject();
    field_each (row, field) {
        const cJSON *value = json_member(block, row->key);
        if (is_unsaid(row, value))
            continue;
        json_set(exported, row->key,
                 row->type == FIELD_BLOCK  ? export_block(row, value)
                 : row->type == FIELD_LIST ? export_list(row, value)
                                           : json_copy(value));
    }
    return exported;
}

static void trim_nodes(cJSON *nodes, bool is_managed)
{
    if (!nodes)
        return;
    /* The market follows the bid, so a spec that leaves it out can be given a bid, or lose one. */
    if (json_is(nodes, "market", json_member(nodes, "bid_price") ? "SPOT" : "ON_DEMAND"))
        json_set(nodes, "market", NULL);
    if (is_managed || json_member(nodes, "autoscaling_policy")) {
        json_set(nodes, "instance_count", NULL);
        json_set(nodes, "target_on_demand_capacity", NULL);
        json_set(nodes, "target_spot_capacity", NULL);
    }
}

cJSON *spec_export(const Field *root, const cJSON *live, const cJSON *steps)
{
    cJSON *spec = export_block(root, live);
    bool is_managed = json_member(spec, "managed_scaling_policy") != NULL;
    trim_nodes(json_member(spec, "master_instance_group"), false);
    trim_nodes(json_member(spec, "core_instance_group"), is_managed);
    trim_nodes(json_member(spec, "core_instance_fleet"), is_managed);
    trim_nodes(json_member(spec, "task_instance_fleet"), is_managed);
    json_each (group, json_member(spec, "task_instance_group"))
        trim_nodes(group, is_managed);
    json_each (step, steps)
        cJSON_InsertItemInArray(json_ensure(spec, "step", cJSON_CreateArray), 0,
                                export_block(field_child(root, "step"), step));
    return spec;
}
