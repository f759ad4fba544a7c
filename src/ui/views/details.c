/* The details of an instance or a volume. */
#include "ui/app.h"
#include "ui/views/costs.h"
#include "ui/views/format.h"
#include "ui/views/sheet.h"
#include "ui/views/views.h"

enum { BAR_WIDTH = 20, PERCENT = 100 };

typedef struct {
    View view;
    char *id;
} Details;

static void add_modification(Page *page, const char *label, const cJSON *volume)
{
    const cJSON *modification = json_get(volume, "modification");
    const char *state = json_string(modification, "state");
    if (!state || g_str_equal(state, "completed"))
        return;
    Line *line = line_new();
    format_state(line, state);
    line_add(line, STYLE_TEXT, "  ");
    line_add_bar(line, json_number(modification, "progress") / PERCENT, BAR_WIDTH);
    line_addf(line, STYLE_TEXT, " %d%%  %s", json_int(modification, "progress"), json_text(modification, "message"));
    page_pair(page, label, line, NULL);
}

static void add_member_change(Line *line, const Plan *plan, const char *path, const char *key)
{
    const Field *root = spec_root(plan->kind);
    g_autofree char *inner = spec_path_to_key(path, key);
    format_change(line, spec_field_at(root, inner, NULL), spec_value_at(root, plan->live, inner),
                  spec_value_at(root, plan->desired, inner));
    line_add(line, STYLE_TEXT, "  ");
}

static void add_device(Page *page, View *view, const Plan *plan, const char *path, const cJSON *device, bool is_root)
{
    g_autofree char *label = g_strconcat(json_text(device, "device_name"), is_root ? " (root)" : "", NULL);
    Line *line = line_new();
    add_member_change(line, plan, path, "volume_size");
    add_member_change(line, plan, path, "volume_type");
    line_addf(line, STYLE_DIM, "%s  ", json_text(device, "volume_id"));
    costs_add_amount(line, view, plan, path);
    sheet_add(page, label, line, path, json_string(device, "volume_id"));
    add_modification(page, "  being modified", device);
}

static void add_link(Page *page, const char *label, const char *id)
{
    sheet_add(page, label, line_of(STYLE_TEXT, id), NULL, id);
}

static void fill_instance(Page *page, View *view, const Plan *plan)
{
    const cJSON *live = plan->live, *devices = json_get(live, "ebs_block_device");
    sheet_add_field(page, plan, "instance_type");
    costs_add_to_page(page, view, plan);
    add_link(page, "Node of the cluster", json_string(live, "cluster_id"));
    sheet_add_text(page, "Last change", live, "reason");
    sheet_add_time(page, "Launched", live, "created");
    sheet_add_text(page, "Private name", live, "private_dns");
    sheet_add_text(page, "Public address", live, "public_ip");
    page_heading(page, "Volumes");
    if (json_get(live, "root_block_device"))
        add_device(page, view, plan, "root_block_device", json_get(live, "root_block_device"), true);
    json_each (device, cJSON_IsArray(devices) ? devices : NULL) {
        const Field *list = field_child(spec_root(SPEC_INSTANCE), "ebs_block_device");
        g_autofree char *path = spec_path_to_entry(list->key, list, devices, device);
        add_device(page, view, plan, path, device, false);
    }
    page_heading(page, "Settings");
    sheet_add_fields(page, plan, "",
                     (const char *const[]){"instance_type", "root_block_device", "ebs_block_device", "tags", NULL});
    sheet_add_text(page, "VPC", live, "vpc_id");
    sheet_add_text(page, "Architecture", live, "architecture");
    sheet_add_text(page, "Platform", live, "platform");
}

static void fill_volume(Page *page, View *view, const Plan *plan)
{
    add_modification(page, "Being modified", plan->live);
    sheet_add_fields(page, plan, "", (const char *const[]){"tags", NULL});
    costs_add_to_page(page, view, plan);
    sheet_add_time(page, "Created", plan->live, "created");
    page_heading(page, "Attached to");
    json_each (attachment, json_get(plan->live, "attachments"))
        add_link(page, json_text(attachment, "device"), json_string(attachment, "instance_id"));
    if (!json_first(json_get(plan->live, "attachments")))
        page_text(page, STYLE_DIM, 0, "Nothing.");
}

static void draw(View *view, Rect rect)
{
    const char *id = ((Details *)view)->id;
    const Plan *plan = view_need(view, rect, id, NULL) ? stage_plan(view->app->stage, id) : NULL;
    if (!plan)
        return;
    page_begin(&view->page, rect.width);
    (plan->kind == SPEC_INSTANCE ? fill_instance : fill_volume)(&view->page, view, plan);
    sheet_add_tags(&view->page, plan);
    page_draw(&view->page, rect);
}

static void title(View *view, Line *line, G_GNUC_UNUSED Line *aside)
{
    const char *id = ((Details *)view)->id;
    sheet_title(line, spec_root_of(id) == spec_root(SPEC_INSTANCE) ? "Instances" : "Volumes", id,
                view_fact(view, id)->value);
    costs_add_to_title(line, view, id, view_fact(view, id)->value);
}

static const char *target(View *view)
{
    return ((Details *)view)->id;
}

static void clear(View *view)
{
    g_free(((Details *)view)->id);
}

static const ViewType details_type = {
    .draw = draw, .title = title, .actions = sheet_actions, .target = target, .clear = clear, .browses = true};

void details_open(App *app, const char *id)
{
    Details *details = view_open(app, &details_type, sizeof *details);
    details->id = g_strdup(id);
}
