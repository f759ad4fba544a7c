/* The actions on a cluster, instance or volume, which are the same in a list and in its details. */
#include "ui/app.h"
#include "ui/views/views.h"

static bool is_kind(View *view, SpecKind wanted)
{
    SpecKind kind;
    return view_target(view) && spec_kind_of(view_target(view), &kind, NULL) && kind == wanted;
}

static bool is_resource(View *view)
{
    return view_target(view);
}

static bool is_cluster(View *view)
{
    return is_kind(view, SPEC_CLUSTER);
}

static bool is_instance(View *view)
{
    return is_kind(view, SPEC_INSTANCE);
}

static void edit(View *view)
{
    form_open(view->app, view_target(view), "");
}

void resource_copy(App *app, const char *cluster, const char *path)
{
    g_autoptr(cJSON) intent = stage_intent(app->stage, cluster);
    json_set_path(intent, "action.name", cJSON_CreateString("copy"));
    form_open_on_trial(app, intent, path);
}

static void copy(View *view)
{
    resource_copy(view->app, view_target(view), "");
}

void resource_act(App *app, const char *target, const char *name, cJSON *details)
{
    cJSON *action = details ? details : cJSON_CreateObject();
    json_set(action, "name", cJSON_CreateString(name));
    g_autoptr(cJSON) intent = json_new_object("target", cJSON_CreateString(target), "action", action, NULL);
    review_open(app, intent);
}

static void terminate(View *view)
{
    resource_act(view->app, view_target(view), "terminate", NULL);
}

static void start(View *view)
{
    resource_act(view->app, view_target(view), "start", NULL);
}

static void stop(View *view)
{
    resource_act(view->app, view_target(view), "stop", NULL);
}

static void reboot(View *view)
{
    resource_act(view->app, view_target(view), "reboot", NULL);
}

void clipboard_copy(App *app, const char *text, const char *what)
{
    terminal_copy(text);
    app_say(app, STYLE_DIM, "Sent %s to the terminal's clipboard.", what);
}

static void copy_id(View *view)
{
    clipboard_copy(view->app, view_target(view), view_target(view));
}

void resource_open(App *app, const char *id)
{
    if (spec_root_of(id) == spec_root(SPEC_CLUSTER))
        cluster_open(app, id);
    else
        details_open(app, id);
}

ACTION_TABLE(resource_actions) = {
    {"edit", "e", "edit", "Edit it in a form", edit, is_resource},
    {"clone", "c", "clone", "Launch a copy of the cluster, with edits", copy, is_cluster},
    {"terminate", "T", "terminate", "Terminate the cluster, after a review", terminate, is_cluster, ACTION_WRITES},
    {"start", "S", "start", "Start the instance, after a review", start, is_instance, ACTION_WRITES},
    {"stop", "X", "stop", "Stop the instance, after a review", stop, is_instance, ACTION_WRITES},
    {"reboot", "B", "reboot", "Reboot the instance, after a review", reboot, is_instance, ACTION_WRITES},
    {"yank", "y", "copy id", "Copy its id to the clipboard", copy_id, is_resource},
    {0},
};
