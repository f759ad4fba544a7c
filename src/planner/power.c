/* Stopping and starting an instance. */
#include "base/text.h"
#include "planner/checks.h"
#include "planner/rules.h"
#include "spec/facts.h"

static void warn_of_stop(Planning *planning, const cJSON *instance, const char *path)
{
    const char *type = json_text(instance, "instance_type");
    const char *scaler = json_string(json_member(json_member(instance, "own_tags"), "aws:autoscaling:groupName"), "");
    if (json_member(instance, "public_ip") && !json_true(instance, "has_elastic_ip"))
        planning_warn(planning, "address-changes", path, "Its public address, %s, is lost in a stop.",
                      json_text(instance, "public_ip"));
    if (json_true(json_find(planning_fact(planning, FACT_INSTANCE_TYPES, type, path, NULL), "id", type),
                  "has_instance_store"))
        planning_warn(planning, "store-erased", path, "A stop erases what is on the instance store of this %s.", type);
    if (scaler)
        planning_warn(planning, "may-be-replaced", path,
                      "The Auto Scaling group %s may replace it while it is stopped.", scaler);
}

bool power_check_stop(Planning *planning, const cJSON *instance, const char *path)
{
    const char *state = json_text(instance, "state");
    bool is_target = json_is(instance, "id", planning->target);
    if (g_str_equal(state, "stopped") || (g_str_equal(state, "stopping") && planning->request->left_stopped))
        return false;
    if (!g_str_equal(state, "running"))
        planning_refuse(planning, "instance-busy", path, "The instance is %s. Wait until it is running or stopped.",
                        state);
    else if (json_is(instance, "root_device_type", "instance-store"))
        planning_refuse(planning, "cannot-stop", path,
                        "It boots from instance store, so it cannot be stopped. Launch a new one.");
    else if (json_true(is_target ? planning->desired : instance, "disable_api_stop") &&
             json_true(instance, "disable_api_stop"))
        planning_refuse(
            planning, "stop-protected", path,
            "This needs a stop, and the instance has stop protection. Set disable_api_stop to false first.");
    if (value_is_unknown(json_member(is_target ? planning->desired : instance, "disable_api_stop")))
        planning_warn(planning, "unchecked", path, "Its stop protection could not be read, and may block the stop.");
    if (json_is(instance, "lifecycle", "spot"))
        planning_warn(planning, "may-be-refused", path,
                      "A Spot instance can be stopped only if its request is persistent.");
    warn_of_stop(planning, instance, path);
    planning->plan->needs_name = true;
    return true;
}

static Call *add_power_call(Planning *planning, const cJSON *instance, const char *operation, const char *verb,
                            const char *state)
{
    cJSON *params = json_new_object("InstanceIds", json_new_array_of(json_copy(json_member(instance, "id"))), NULL);
    Call *call = planning_add_call(planning, operation, params, "%s %s", verb, spec_name(instance));
    expect_state(call, json_text(instance, "id"), state);
    return call;
}

Call *power_stop(Planning *planning, const cJSON *instance)
{
    return add_power_call(planning, instance, "StopInstances", "Stop", "stopped");
}

Call *power_start(Planning *planning, const cJSON *instance)
{
    return add_power_call(planning, instance, "StartInstances", "Start", "running");
}

Call *power_wrap(Planning *planning, const cJSON *instance, guint first)
{
    GPtrArray *calls = planning->plan->calls;
    const char *id = json_text(instance, "id"), *state = json_text(instance, "state");
    bool resumes = planning->request->left_stopped && text_is_any(state, "stopped", "stopping");
    bool stops = g_str_equal(state, "running") && first < calls->len;
    if (!stops && !resumes)
        return NULL;
    if (stops) {
        power_stop(planning, instance);
        g_ptr_array_insert(calls, (gint)first, g_ptr_array_steal_index(calls, calls->len - 1));
    } else {
        planning_add_change(planning, "state", "instance", "state", json_new_string("stopped"),
                            json_new_string("running"));
        planning_rate(planning, "state", IMPACT_IN_PLACE, "An apply that was interrupted left it stopped.");
    }
    for (guint i = first; i < calls->len; i++) {
        Call *call = calls->pdata[i];
        call->blocks = true;
        call->leaves = g_strdup_printf("%s (%s) is left stopped.", spec_name(instance), id);
        g_free(call->watch);
        call->watch = g_strdup(id);
    }
    Call *start = power_start(planning, instance);
    start->restores = true;
    if (g_str_equal(state, "stopping"))
        ((Call *)calls->pdata[first])->awaits = g_strdup("stopped");
    return start;
}
