/* How calls to EMR show their effect. */
#include "base/text.h"
#include "planner/checks.h"
#include "planner/rules.h"
#include "spec/facts.h"

static bool is_stuck(const cJSON *nodes)
{
    return text_is_any(json_string(nodes, "state"), "SUSPENDED", "ARRESTED", "TERMINATING", "TERMINATED",
                       "SHUTTING_DOWN", "ENDED");
}

static int sum(const cJSON *nodes, const char *group_key, const char *on_demand_key, const char *spot_key)
{
    return json_int(nodes, group_key) + json_int(nodes, on_demand_key) + json_int(nodes, spot_key);
}

Progress nodes_progress(const cJSON *nodes, char **words)
{
    const char *state = json_text(nodes, "state");
    bool is_group = json_member(nodes, "instance_count");
    int asked = sum(nodes, "instance_count", "target_on_demand_capacity", "target_spot_capacity");
    int running = sum(nodes, "running_count", "provisioned_on_demand_capacity", "provisioned_spot_capacity");
    int heaviest = 1;
    json_each (type, json_member(nodes, "instance_type_configs"))
        heaviest = MAX(heaviest, json_int(type, "weighted_capacity"));
    /* Each of a fleet's two targets may be overshot by less than one node. */
    bool has_size = running >= asked && running <= asked + 2 * (heaviest - 1);
    if (is_stuck(nodes) && (asked || running))
        return progress_say(PROGRESS_FAILED, words, "it is %s with %d of %d. %s", state, running, asked,
                            json_text(nodes, "reason"));
    bool is_done = has_size && (g_str_equal(state, "RUNNING") || is_stuck(nodes));
    return progress_say(is_done ? PROGRESS_DONE : PROGRESS_WORKING, words, "%s, %d of %d %s", state, running, asked,
                        is_group ? "nodes" : "units");
}

static const Field *row_of(const cJSON *nodes, const char *key)
{
    const char *holder = json_member(nodes, "instance_count") ? "task_instance_group" : "task_instance_fleet";
    return field_child(field_child(spec_root(SPEC_CLUSTER), holder), key);
}

static const cJSON *nodes_with_values(const Call *call, const cJSON *cluster)
{
    const cJSON *nodes = nodes_find(cluster, json_string(call->expect, "id"));
    json_each (sent, json_member(call->expect, "values"))
        if (!nodes || !progress_shows(row_of(nodes, sent->string), json_member(nodes, sent->string), sent))
            return NULL;
    return nodes;
}

static Progress judge_member(const Call *call, const cJSON *cluster, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    const cJSON *group = nodes_with_values(call, cluster);
    const cJSON *status =
        json_get(call->expect, "values.autoscaling_policy") ? json_get(group, "autoscaling_policy.Status") : NULL;
    const char *state = json_text(status, "State");
    if (g_str_equal(state, "FAILED"))
        return progress_say(PROGRESS_FAILED, words, "the policy FAILED. %s",
                            json_text(status, "StateChangeReason.Message"));
    if (text_is_any(state, "PENDING", "ATTACHING"))
        return progress_say(PROGRESS_WORKING, words, "%s", state);
    return group ? PROGRESS_DONE : PROGRESS_UNSEEN;
}

void expect_member(Call *call, const char *id, const Part *member)
{
    static const CallCheck check = {judge_member};
    cJSON *values =
        json_new_object(member->field->key, member->desired ? json_copy(member->desired) : cJSON_CreateNull(), NULL);
    call_expect(call, &check, json_new_object("id", json_new_string(id), "values", values, NULL), NULL);
}

static Progress judge_nodes(const Call *call, const cJSON *cluster, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    const cJSON *nodes = nodes_with_values(call, cluster);
    bool resizes =
        json_get(call->expect, "values.instance_count") || json_get(call->expect, "values.target_spot_capacity");
    if (nodes && !resizes)
        return json_is(nodes, "state", "RECONFIGURING") ? progress_say(PROGRESS_WORKING, words, "RECONFIGURING")
                                                        : PROGRESS_DONE;
    /* A resize revives what is suspended, so that state may be the old one still. */
    if (!nodes || (is_stuck(nodes) && json_true(call->expect, "was_stuck") && nodes_most(nodes)))
        return PROGRESS_UNSEEN;
    return nodes_progress(nodes, words);
}

void expect_nodes(Call *call, const cJSON *live_nodes, cJSON *values)
{
    static const CallCheck check = {judge_nodes};
    call_expect(call, &check,
                json_new_object("id", json_copy(json_member(live_nodes, "id")), "values", values, "was_stuck",
                                cJSON_CreateBool(is_stuck(live_nodes)), NULL),
                NULL);
}

static Progress judge_reconfigured(const Call *call, const cJSON *cluster, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    const cJSON *group = nodes_find(cluster, json_string(call->expect, "id"));
    const char *state = json_text(group, "state");
    int version = json_int(group, "configurations_version");
    if (version <= json_int(call->expect, "version"))
        return PROGRESS_UNSEEN;
    if (json_int(group, "applied_version") >= version && g_str_equal(state, "RUNNING"))
        return PROGRESS_DONE;
    /* After a rollback the group runs again, on the old version, and only its reason says why. */
    g_autofree char *reason = g_ascii_strdown(json_text(group, "reason"), -1);
    bool rolled_back = g_str_equal(state, "RUNNING") && !json_is(call->expect, "reason", json_text(group, "reason")) &&
                       g_regex_match_simple("fail|revert|roll", reason, 0, 0);
    if (is_stuck(group) || rolled_back)
        return progress_say(PROGRESS_FAILED, words, "it is %s, on its old settings. %s", state,
                            json_text(group, "reason"));
    return progress_say(PROGRESS_WORKING, words, "%s", state);
}

void expect_reconfigured(Call *call, const cJSON *live_group)
{
    static const CallCheck check = {judge_reconfigured};
    call_expect(call, &check,
                json_new_object("id", json_copy(json_member(live_group, "id")), "version",
                                cJSON_CreateNumber(json_int(live_group, "configurations_version")), "reason",
                                json_copy(json_member(live_group, "reason")), NULL),
                NULL);
}

static Progress judge_new_group(const Call *call, const cJSON *cluster, cJSON *new_ids, char **words)
{
    json_each (group, json_member(cluster, "task_instance_group"))
        if (!new_ids->child && json_is(group, "name", json_string(call->expect, "name")) &&
            json_is(group, "instance_type", json_string(call->expect, "type")) &&
            !json_find(json_member(call->expect, "known"), "id", json_string(group, "id")))
            json_append(new_ids, json_copy(json_member(group, "id")));
    const cJSON *group = nodes_find(cluster, json_string(new_ids->child, ""));
    return group ? nodes_progress(group, words) : PROGRESS_UNSEEN;
}

static cJSON *new_ids_of(const cJSON *items)
{
    cJSON *ids = cJSON_CreateArray();
    json_each (item, items)
        json_append(ids, json_new_object("id", json_copy(json_member(item, "id")), NULL));
    return ids;
}

void expect_new_group(Call *call, const cJSON *live, const cJSON *request)
{
    static const CallCheck check = {judge_new_group, "InstanceGroupIds"};
    call_expect(call, &check,
                json_new_object("name", json_copy(json_member(request, "Name")), "type",
                                json_copy(json_member(request, "InstanceType")), "known",
                                new_ids_of(json_member(live, "task_instance_group")), NULL),
                NULL);
}

static Progress judge_new_fleet(G_GNUC_UNUSED const Call *call, const cJSON *cluster, cJSON *new_ids, char **words)
{
    const cJSON *fleet = json_member(cluster, "task_instance_fleet");
    if (fleet && !new_ids->child)
        json_append(new_ids, json_copy(json_member(fleet, "id")));
    return fleet ? nodes_progress(fleet, words) : PROGRESS_UNSEEN;
}

void expect_new_fleet(Call *call)
{
    static const CallCheck check = {judge_new_fleet, "InstanceFleetId"};
    call_expect(call, &check, NULL, NULL);
}

static Progress judge_nodes_ended(const Call *call, const cJSON *nodes, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    int left = 0;
    json_each (id, call->expect)
        left += json_find(nodes, "id", id->valuestring) != NULL;
    if (left == cJSON_GetArraySize(call->expect))
        return PROGRESS_UNSEEN;
    return left ? progress_say(PROGRESS_WORKING, words, "%d still running", left) : PROGRESS_DONE;
}

void expect_nodes_ended(Call *call, const char *cluster_id, const cJSON *ids)
{
    static const CallCheck check = {judge_nodes_ended};
    call_expect(call, &check, json_copy(ids), fact_key(FACT_NODES, cluster_id));
}

static bool runs_same_job(const cJSON *step, const cJSON *sent)
{
    return json_is(step, "name", json_string(sent, "name")) &&
           json_equal(json_get(step, "hadoop_jar_step.jar"), json_get(sent, "hadoop_jar_step.jar")) &&
           json_equal(json_get(step, "hadoop_jar_step.args"), json_get(sent, "hadoop_jar_step.args"));
}

/* The plan's steps must all be there, in order, among those that were not before. */
static void find_new_steps(const Call *call, const cJSON *steps, cJSON *new_ids)
{
    const cJSON *known = json_member(call->expect, "known"), *sent = json_first(json_member(call->expect, "so_far"));
    g_autoptr(cJSON) found = cJSON_CreateArray();
    for (int i = cJSON_GetArraySize(steps) - 1; known && sent && i >= 0; i--) {
        const cJSON *step = cJSON_GetArrayItem(steps, i);
        if (json_find(known, "id", json_string(step, "id")) || !runs_same_job(step, sent))
            continue;
        json_append(found, json_copy(json_member(step, "id")));
        sent = sent->next;
    }
    int count = cJSON_GetArraySize(found);
    for (int i = count - cJSON_GetArraySize(json_member(call->params, "Steps")); !sent && i < count; i++)
        json_append(new_ids, json_copy(cJSON_GetArrayItem(found, i)));
}

/* A step is done with once it is queued: how it ends is the job's affair. */
static Progress judge_new_steps(const Call *call, const cJSON *steps, cJSON *new_ids, char **words)
{
    if (!new_ids->child)
        find_new_steps(call, steps, new_ids);
    const cJSON *first = json_find(steps, "id", json_string(new_ids->child, ""));
    return first ? progress_say(PROGRESS_DONE, words, "%s", json_text(first, "state")) : PROGRESS_UNSEEN;
}

void expect_new_steps(Call *call, const char *cluster_id, const cJSON *known, const cJSON *so_far)
{
    static const CallCheck check = {judge_new_steps, "StepIds"};
    /* Where steps cannot be listed, AWS's reply is all there is. */
    if (known)
        call_expect(call, &check, json_new_object("known", new_ids_of(known), "so_far", json_copy(so_far), NULL),
                    fact_key(FACT_STEPS, cluster_id));
}

static Progress judge_cancelled(const Call *call, const cJSON *steps, G_GNUC_UNUSED cJSON *new_ids, char **words)
{
    Progress least = PROGRESS_DONE;
    json_each (id, json_member(call->params, "StepIds")) {
        const char *state = json_text(json_find(steps, "id", id->valuestring), "state");
        if (text_is_any(state, "COMPLETED", "FAILED"))
            return progress_say(PROGRESS_FAILED, words, "%s was %s before it could be cancelled", id->valuestring,
                                state);
        if (!text_is_any(state, "CANCELLED", "INTERRUPTED"))
            least =
                g_str_equal(state, "CANCEL_PENDING") && least != PROGRESS_UNSEEN ? PROGRESS_WORKING : PROGRESS_UNSEEN;
    }
    return least == PROGRESS_WORKING ? progress_say(least, words, "CANCEL_PENDING") : least;
}

void expect_cancelled(Call *call, const char *cluster_id)
{
    static const CallCheck check = {judge_cancelled};
    call_expect(call, &check, NULL, fact_key(FACT_STEPS, cluster_id));
}

static Progress judge_launched(const Call *call, const cJSON *watched, cJSON *new_ids, char **words)
{
    if (cJSON_IsArray(watched)) {
        const cJSON *ours = json_find(watched, "own_tags." TAG_LAUNCH_ID, json_string(call->expect, ""));
        if (!ours)
            return PROGRESS_UNSEEN;
        if (!new_ids->child)
            json_append(new_ids, json_copy(json_member(ours, "id")));
        watched = ours;
    }
    const char *state = json_text(watched, "state");
    if (text_is_any(state, "RUNNING", "WAITING") || json_is(watched, "reason_code", "ALL_STEPS_COMPLETED"))
        return progress_say(PROGRESS_DONE, words, "%s", state);
    return progress_say(cluster_has_ended(watched) ? PROGRESS_FAILED : PROGRESS_WORKING, words, "%s%s%s", state,
                        json_member(watched, "reason") ? ": " : "", json_text(watched, "reason"));
}

void expect_launched(Call *call, const char *name, const char *launch_id)
{
    static const CallCheck check = {judge_launched, "JobFlowId"};
    call_expect(call, &check, json_new_string(launch_id), g_strdup(PLAN_NEW_ID));
    call->search = fact_key(FACT_NAMESAKES, name);
}

static Progress judge_terminated(G_GNUC_UNUSED const Call *call, const cJSON *cluster, G_GNUC_UNUSED cJSON *new_ids,
                                 char **words)
{
    const char *state = json_text(cluster, "state");
    if (!cluster_has_ended(cluster))
        return PROGRESS_UNSEEN;
    return progress_say(g_str_equal(state, "TERMINATING") ? PROGRESS_WORKING : PROGRESS_DONE, words, "%s", state);
}

void expect_terminated(Call *call)
{
    static const CallCheck check = {judge_terminated};
    call_expect(call, &check, NULL, NULL);
}
