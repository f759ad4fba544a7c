#include "planner/progress.h"

#include "base/error.h"
#include "base/text.h"
#include "planner/checks.h"
#include "planner/rules.h"
#include "spec/secret.h"
#include "spec/walk.h"

void call_expect(Call *call, const CallCheck *check, cJSON *expect, char *watch)
{
    call->check = check;
    call->expect = expect;
    if (watch) {
        g_free(call->watch);
        call->watch = watch;
    }
}

Progress progress_say(Progress progress, char **words, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    *words = g_strchomp(g_strdup_vprintf(format, args));
    va_end(args);
    return progress;
}

static bool mask_as_seen(const Place *place, G_GNUC_UNUSED gpointer data)
{
    if (json_is(place->before, "", SECRET_MASK) && cJSON_IsString(place->after))
        cJSON_SetValuestring(place->after, SECRET_MASK);
    return true;
}

bool progress_shows(const Field *field, const cJSON *seen, const cJSON *sent)
{
    g_autoptr(cJSON) masked = json_copy(sent);
    spec_walk(field, seen, masked, mask_as_seen, NULL);
    /* To a tag, being empty is not being absent. */
    return field_equal(field, seen, masked) && cJSON_IsString(seen) == cJSON_IsString(sent);
}

static Progress judge_values(const Call *call, const cJSON *watched, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    const Field *root = spec_root_of(call->watch);
    json_each (sent, call->expect) {
        const cJSON *seen = spec_value_at(root, watched, sent->string);
        if (!progress_shows(spec_field_at(root, sent->string, NULL), seen, sent))
            return PROGRESS_UNSEEN;
    }
    if (json_is(watched, "metadata_options.state", "pending") && json_is(watched, "state", "running") &&
        g_str_equal(call->operation, "ModifyInstanceMetadataOptions"))
        return progress_say(PROGRESS_WORKING, words, "pending");
    return PROGRESS_DONE;
}

void expect_desired(const Planning *planning, Call *call, const char *path)
{
    static const CallCheck check = {judge_values};
    /* A role that may write a value but not read it has only AWS's word for it. */
    if (value_is_unknown(spec_value_at(planning->root, planning->live, path)))
        return;
    if (!call->expect)
        call_expect(call, &check, cJSON_CreateObject(), NULL);
    const cJSON *value = spec_value_at(planning->root, planning->desired, path);
    json_set(call->expect, path, value ? json_copy(value) : cJSON_CreateNull());
}

static Progress judge_state(const Call *call, const cJSON *instance, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    const char *state = json_text(instance, "state"), *reason = json_text(instance, "reason");
    bool starts = json_is(call->expect, "", "running");
    if (json_is(call->expect, "", state))
        return progress_say(PROGRESS_DONE, words, "%s", state);
    if (g_str_equal(state, starts ? "pending" : "stopping"))
        return progress_say(PROGRESS_WORKING, words, "%s", state);
    /* A start that EC2 gives up on ends in stopped again, with a reason that is not the operator's own stop. */
    bool gave_up =
        starts && *reason && !g_str_has_prefix(reason, "Client.User") && !g_str_has_prefix(reason, "Client.Instance");
    if (gave_up || text_is_any(state, "terminated", "shutting-down"))
        return progress_say(PROGRESS_FAILED, words, "it is %s. %s", state, reason);
    return PROGRESS_UNSEEN;
}

void expect_state(Call *call, const char *instance_id, const char *state)
{
    static const CallCheck check = {judge_state};
    call_expect(call, &check, json_new_string(state), g_strdup(instance_id));
}

/* In a volume's, an instance's or a cluster's node volumes fact. */
static const cJSON *find_volume(const cJSON *watched, const char *id)
{
    if (cJSON_IsArray(watched))
        return json_find(watched, "id", id);
    if (json_is(watched, "root_block_device.volume_id", id))
        return json_member(watched, "root_block_device");
    return json_is(watched, "id", id) ? watched : json_find(json_member(watched, "ebs_block_device"), "volume_id", id);
}

static Progress judge_modified(const Call *call, const cJSON *watched, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    const cJSON *volume = find_volume(watched, json_string(call->params, "VolumeId"));
    const cJSON *change = json_member(volume, "modification");
    const char *state = json_text(change, "state");
    if (g_str_equal(state, "failed") &&
        !json_equal(json_member(change, "started"), json_member(call->expect, "started")))
        return progress_say(PROGRESS_FAILED, words, "the modification failed. %s", json_text(change, "message"));
    const Field *rows = json_member(volume, "volume_id") ? field_child(spec_root(SPEC_INSTANCE), "root_block_device")
                                                         : spec_root(SPEC_VOLUME);
    field_each (row, rows) {
        const cJSON *sent = row->read ? json_member(call->params, row->read) : NULL;
        if (sent && !json_equal(sent, json_member(volume, row->key)))
            return PROGRESS_UNSEEN;
    }
    if (g_str_equal(state, "modifying"))
        return progress_say(PROGRESS_WORKING, words, "modifying");
    /* Optimizing can take hours, and the new size is usable from its start. */
    if (g_str_equal(state, "optimizing"))
        return progress_say(PROGRESS_DONE, words, "usable now; AWS goes on optimizing (%d%%)",
                            json_int(change, "progress"));
    return PROGRESS_DONE;
}

void expect_modified(Call *call, const cJSON *live_volume)
{
    static const CallCheck check = {judge_modified};
    if (json_member(live_volume, "state"))
        call_expect(call, &check,
                    json_new_object("started", json_copy(json_get(live_volume, "modification.started")), NULL), NULL);
}

bool call_read_reply(const Call *call, const cJSON *reply, cJSON *new_ids, GError **error)
{
    const cJSON *made = call->check && call->check->ids_member ? json_member(reply, call->check->ids_member) : NULL;
    if (cJSON_IsString(made))
        json_append(new_ids, json_copy(made));
    json_each (id, made)
        json_append(new_ids, json_copy(id));
    g_autoptr(GString) failures = g_string_new(NULL);
    json_each (result, json_member(reply, "CancelStepsInfoList"))
        if (json_is(result, "Status", "FAILED"))
            g_string_append_printf(failures, "%sAWS did not cancel %s: %s", failures->len ? "; " : "",
                                   json_text(result, "StepId"), json_text(result, "Reason"));
    return !failures->len || error_set(error, "%s", failures->str);
}

Progress call_progress(const Call *call, const cJSON *watched, cJSON *new_ids, char **words)
{
    *words = NULL;
    Progress progress = call->check->judge(call, watched, new_ids, words);
    if (progress > PROGRESS_WORKING || !cluster_has_ended(watched) ||
        g_str_equal(call->operation, "TerminateJobFlows") || g_str_equal(call->operation, "RunJobFlow"))
        return progress;
    g_free(*words);
    return progress_say(PROGRESS_FAILED, words, "the cluster is %s. %s", json_text(watched, "state"),
                        json_text(watched, "reason"));
}

Progress call_readiness(const Call *call, const cJSON *watched, char **words)
{
    const char *state = json_text(watched, "state");
    if (!g_str_equal(call->awaits, "stopped"))
        return nodes_progress(nodes_find(watched, call->awaits), words);
    return progress_say(g_str_equal(state, "stopped")    ? PROGRESS_DONE
                        : g_str_equal(state, "stopping") ? PROGRESS_WORKING
                                                         : PROGRESS_FAILED,
                        words, "the instance is %s", state);
}

bool call_is_visible(const Call *call)
{
    return call->check != NULL;
}
