/* The picker for a field: its choices, or the items of a fact with the columns that help to choose. */
#include "base/text.h"
#include "spec/facts.h"
#include "ui/views/costs.h"
#include "ui/views/form.h"

enum { MIB_PER_GIB = 1024 };

static void memory_cell(Line *cell, G_GNUC_UNUSED View *view, const cJSON *type)
{
    if (json_get(type, "memory_mib"))
        line_addf(cell, STYLE_TEXT, "%.5g GiB", json_number(type, "memory_mib") / MIB_PER_GIB);
}

static void generation_cell(Line *cell, G_GNUC_UNUSED View *view, const cJSON *type)
{
    line_add(cell, STYLE_DIM, cJSON_IsFalse(json_get(type, "current_generation")) ? "previous" : NULL);
}

static void access_cell(Line *cell, G_GNUC_UNUSED View *view, const cJSON *subnet)
{
    if (cJSON_IsBool(json_get(subnet, "public")))
        line_add(cell, STYLE_TEXT, json_true(subnet, "public") ? "public" : "private");
}

/* The first row is for a field with no fact. */
static const struct {
    const char *fact;
    const PickerColumn *columns;
} fact_columns[] = {
    {NULL, (const PickerColumn[]){{NULL, "id"}, {0}}},
    {FACT_SUBNETS, (const PickerColumn[]){{"name", "name"},
                                          {"zone", "zone"},
                                          {"vpc", "vpc_id"},
                                          {"free", "free_addresses", .is_number = true},
                                          {"access", "public", access_cell, .priority = 1},
                                          {"id", "id", .priority = 2},
                                          {"cidr", "cidr", .priority = 3},
                                          {0}}},
    {FACT_INSTANCE_TYPES, (const PickerColumn[]){{"type", "id"},
                                                 {"vcpus", "vcpus", .is_number = true},
                                                 {"memory", "memory_mib", memory_cell, true},
                                                 {"architecture", "architectures"},
                                                 {"linux $/h", "price", costs_type_cell, true},
                                                 {"generation", "current_generation", generation_cell, .priority = 1},
                                                 {0}}},
    {FACT_SECURITY_GROUPS, (const PickerColumn[]){{"name", "name"}, {"id", "id"}, {"vpc", "vpc_id"}, {0}}},
};

bool field_has_picker(const Field *field)
{
    return field->picker || field->choices;
}

void field_picker_open(View *asker, const Field *field, const cJSON *current, cJSON *context, Answer answer)
{
    size_t row = G_N_ELEMENTS(fact_columns) - 1;
    while (row > 0 && !text_equal(fact_columns[row].fact, field->picker))
        row--;
    picker_open(asker, &(Picker){
                           .title = field->label,
                           .text = field->help,
                           .columns = fact_columns[row].columns,
                           .items = field->picker ? NULL : picker_items(field->choices),
                           .fact = field->picker,
                           .chosen = value_is_unknown(current) ? NULL : current,
                           .many = field->type == FIELD_SET,
                           .takes_any_text = field->type != FIELD_CHOICE,
                           .context = context,
                           .answer = answer,
                       });
}
