#include "unit.h"

#include "planner/scene.h"

#include "planner/progress.h"

/* How the plan's first call stands, given `reads` as changes to the target's, or `watched` as another fact. */
static Progress progress_of(const Case *test, const char *reads, const char *watched, const char *found_ids)
{
    g_autoptr(Plan) plan = scene_plan(test);
    g_autoptr(cJSON) seen = watched ? unit_json(watched) : scene_live(test->target, reads), ids = cJSON_CreateArray();
    g_autofree char *words = NULL;
    Progress progress = call_progress(plan->calls->pdata[0], seen, ids, &words);
    assert_json(ids, found_ids ? found_ids : "[]");
    return progress;
}

#define CORE_AT(asked, running, state)                                                                                 \
    "{'InstanceGroups.1.RequestedInstanceCount': " asked ", 'InstanceGroups.1.RunningInstanceCount': " running         \
    ", 'InstanceGroups.1.Status.State': '" state "'}"

TEST(a_resize_is_done_only_when_the_nodes_run)
{
    const Case grow = {GROUPS, "{'core_instance_group': {'instance_count': 5}}"};
    assert_int_equal(progress_of(&grow, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&grow, CORE_AT("5", "4", "RUNNING"), NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&grow, CORE_AT("5", "5", "RESIZING"), NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&grow, CORE_AT("5", "5", "RUNNING"), NULL, NULL), PROGRESS_DONE);
    assert_int_equal(progress_of(&grow, CORE_AT("5", "4", "SUSPENDED"), NULL, NULL), PROGRESS_FAILED);
    assert_int_equal(progress_of(&grow, "{'Cluster.Status.State': 'TERMINATING'}", NULL, NULL), PROGRESS_FAILED);
}

TEST(a_reconfiguration_is_followed_by_its_version)
{
    const Case edit = {GROUPS,
                       "{'core_instance_group': {'configurations': {'Classification': 'a', 'Properties': {'b': 1}}}}"};
#define ASKED "{'InstanceGroups.1.ConfigurationsVersion': 1"
    assert_int_equal(progress_of(&edit, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&edit, ASKED "}", NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(
        progress_of(&edit, ASKED ", 'InstanceGroups.1.LastSuccessfullyAppliedConfigurationsVersion': 1}", NULL, NULL),
        PROGRESS_DONE);
    assert_int_equal(
        progress_of(&edit, ASKED ", 'InstanceGroups.1.Status.StateChangeReason.Message': 'Reverted'}", NULL, NULL),
        PROGRESS_FAILED);
}

#define STEP(id, args) "{'id': '" id "', 'name': 's', 'hadoop_jar_step': {'jar': 'j', 'args': ['" args "']}}"

TEST(a_step_whose_reply_was_lost_is_told_from_older_and_other_ones)
{
    const Case add = {
        GROUPS,
        "{'step': {'name': 's', 'action_on_failure': 'CONTINUE', 'hadoop_jar_step': {'jar': 'j', 'args': '1'}}}",
        .facts = "{'steps': [" STEP("s-old", "1") "]}"};
    assert_int_equal(progress_of(&add, NULL, "[" STEP("s-other", "2") ", " STEP("s-old", "1") "]", NULL),
                     PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&add, NULL, "[" STEP("s-new", "1") ", " STEP("s-old", "1") "]", "['s-new']"),
                     PROGRESS_DONE);
}

TEST(a_launch_whose_reply_was_lost_is_found_by_its_tag)
{
    const Case copy = {GROUPS, "{'name': 'other'}"};
    assert_int_equal(progress_of(&copy, NULL, "[{'id': 'j-2', 'own_tags': {'emrald:launch-id': 'another'}}]", NULL),
                     PROGRESS_UNSEEN);
    assert_int_equal(
        progress_of(&copy, NULL, "[{'id': 'j-2', 'own_tags': {'emrald:launch-id': 'launch-1'}}]", "['j-2']"),
        PROGRESS_WORKING);
    assert_int_equal(progress_of(&copy, NULL, "{'state': 'TERMINATED_WITH_ERRORS'}", NULL), PROGRESS_FAILED);
    assert_int_equal(progress_of(&copy, NULL, "{'state': 'TERMINATED', 'reason_code': 'ALL_STEPS_COMPLETED'}", NULL),
                     PROGRESS_DONE);
}

TEST(a_cancel_can_fail_within_a_success)
{
    const Case cancel = {GROUPS, .facts = "{'steps': [{'id': 's-1', 'state': 'PENDING'}]}",
                         .action = "{'name': 'cancel-step', 'ids': ['s-1']}"};
    g_autoptr(Plan) plan = scene_plan(&cancel);
    g_autoptr(cJSON) reply =
        unit_json("{'CancelStepsInfoList': [{'StepId': 's-1', 'Status': 'FAILED', 'Reason': 'late'}]}");
    g_autoptr(GError) error = NULL;
    assert_false(call_read_reply(plan->calls->pdata[0], reply, NULL, &error));
    assert_contains(error->message, "s-1: late");
    assert_int_equal(progress_of(&cancel, NULL, "[{'id': 's-1', 'state': 'PENDING'}]", NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&cancel, NULL, "[{'id': 's-1', 'state': 'CANCEL_PENDING'}]", NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&cancel, NULL, "[{'id': 's-1', 'state': 'COMPLETED'}]", NULL), PROGRESS_FAILED);
}

#define MODIFIED(state)                                                                                                \
    "{'VolumesModifications': [{'VolumeId': 'vol-data', 'StartTime': 1, 'TargetSize': 2100, 'ModificationState': "     \
    "'" state "'}]"

TEST(a_volume_is_done_once_its_new_size_is_usable)
{
    const Case grow = {VOLUME, "{'size': 2100}"};
    assert_int_equal(progress_of(&grow, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&grow, MODIFIED("modifying") "}", NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&grow, MODIFIED("optimizing") ", 'Volumes.0.Size': 2100}", NULL, NULL), PROGRESS_DONE);
    assert_int_equal(progress_of(&grow, MODIFIED("failed") "}", NULL, NULL), PROGRESS_FAILED);

    const Case again = {VOLUME, "{'size': 2100}", .reads = MODIFIED("failed") "}"};
    assert_int_equal(progress_of(&again, again.reads, NULL, NULL), PROGRESS_UNSEEN);
}

TEST(an_empty_tag_is_not_a_missing_one)
{
    const Case tag = {GROUPS, "{'tags': {'note': ''}}"};
    assert_int_equal(progress_of(&tag, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&tag, "{'Cluster.Tags.+': {'Key': 'note', 'Value': ''}}", NULL, NULL), PROGRESS_DONE);
}

#define IN_STATE(state, reason)                                                                                        \
    "{'Reservations.0.Instances.0.State.Name': '" state                                                                \
    "', 'Reservations.0.Instances.0.StateReason.Message': '" reason "'}"

TEST(a_start_fails_only_for_a_reason_that_is_not_the_operator_s_own_stop)
{
    const Case start = {INSTANCE, .reads = IN_STATE("stopped", ""), .action = "{'name': 'start'}"};
    assert_int_equal(progress_of(&start, IN_STATE("stopped", "Client.UserInitiatedShutdown"), NULL, NULL),
                     PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&start, IN_STATE("stopped", "Client.InstanceInitiatedShutdown"), NULL, NULL),
                     PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&start, IN_STATE("pending", ""), NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&start, IN_STATE("stopped", "Server.InternalError"), NULL, NULL), PROGRESS_FAILED);
    assert_int_equal(progress_of(&start, IN_STATE("terminated", ""), NULL, NULL), PROGRESS_FAILED);
}

static Progress readiness_at(const Plan *plan, const char *reads)
{
    g_autoptr(cJSON) seen = scene_live(INSTANCE, reads);
    g_autofree char *words = NULL;
    return call_readiness(plan->calls->pdata[0], seen, &words);
}

TEST(a_start_waits_for_a_stop_that_is_under_way)
{
    g_autoptr(Plan) plan =
        scene_plan(&(Case){INSTANCE, .reads = IN_STATE("stopping", ""), .action = "{'name': 'start'}"});
    assert_int_equal(readiness_at(plan, IN_STATE("stopping", "")), PROGRESS_WORKING);
    assert_int_equal(readiness_at(plan, IN_STATE("stopped", "")), PROGRESS_DONE);
    assert_int_equal(readiness_at(plan, IN_STATE("terminated", "")), PROGRESS_FAILED);
}

#define TOKENS(state) "{'Reservations.0.Instances.0.MetadataOptions': {'HttpTokens': 'required', 'State': '" state "'}}"

TEST(metadata_options_are_done_once_applied)
{
    const Case edit = {INSTANCE, "{'metadata_options': {'http_tokens': 'required'}}"};
    assert_int_equal(progress_of(&edit, TOKENS("pending"), NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&edit, TOKENS("applied"), NULL, NULL), PROGRESS_DONE);
}

TEST(a_value_that_cannot_be_read_is_not_waited_for)
{
    g_autoptr(Plan) plan =
        scene_plan(&(Case){INSTANCE, "{'disable_api_stop': true}", .reads = "{'DisableApiStop': 'unknown'}"});
    assert_false(call_is_visible(plan->calls->pdata[0]));
}

#define POLICY(most, status)                                                                                           \
    "{'Constraints': {'MinCapacity': 1, 'MaxCapacity': " most                                                          \
    "}, 'Rules': [{'Name': 'out', 'Action': {'SimpleScalingPolicyConfiguration': {'ScalingAdjustment': 1, "            \
    "'AdjustmentType': 'CHANGE_IN_CAPACITY'}}, 'Trigger': {'CloudWatchAlarmDefinition': {'ComparisonOperator': "       \
    "'LESS_THAN', 'MetricName': 'IsIdle', 'Period': 300, 'Threshold': 1}}}]" status "}"
#define POLICY_READ(most, state)                                                                                       \
    "{'InstanceGroups.1.AutoScalingPolicy': " POLICY(most, ", 'Status': {'State': '" state "'}") "}"

TEST(a_scaling_policy_is_done_once_attached)
{
    const Case put = {GROUPS, "{'core_instance_group': {'autoscaling_policy': {'Constraints': {'MaxCapacity': 9}}}}",
                      .reads = POLICY_READ("8", "ATTACHED")};
    assert_int_equal(progress_of(&put, POLICY_READ("8", "ATTACHED"), NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&put, POLICY_READ("9", "ATTACHING"), NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&put, POLICY_READ("9", "ATTACHED"), NULL, NULL), PROGRESS_DONE);
    assert_int_equal(progress_of(&put, POLICY_READ("9", "FAILED"), NULL, NULL), PROGRESS_FAILED);
}

TEST(a_suspended_group_fails_no_resize_that_may_yet_revive_it)
{
    const Case grow = {GROUPS, "{'core_instance_group': {'instance_count': 5}}",
                       .reads = CORE_AT("6", "4", "SUSPENDED")};
    assert_int_equal(progress_of(&grow, CORE_AT("5", "4", "SUSPENDED"), NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&grow, CORE_AT("5", "5", "RUNNING"), NULL, NULL), PROGRESS_DONE);
}

#define ADDED_GROUP(name, type)                                                                                        \
    "{'InstanceGroups.+': {'Id': 'ig-new', 'InstanceGroupType': 'TASK', 'Name': '" name "', 'InstanceType': '" type    \
    "', 'RequestedInstanceCount': 3}}"

TEST(a_group_or_fleet_whose_reply_was_lost_is_found)
{
    const Case swap = {GROUPS, "{'task_instance_group': {'name': 'task', 'bid_price': 1}}"};
    assert_int_equal(progress_of(&swap, ADDED_GROUP("other", "c5.xlarge"), NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&swap, ADDED_GROUP("task", "r5.xlarge"), NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&swap, ADDED_GROUP("task", "c5.xlarge"), NULL, "['ig-new']"), PROGRESS_WORKING);

    const Case add = {FLEETS, "{'task_instance_fleet': {'target_spot_capacity': 2, 'instance_type_configs': "
                              "{'instance_type': 'c5.xlarge'}}}"};
    assert_int_equal(progress_of(&add, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(
        progress_of(&add, "{'InstanceFleets.+': {'Id': 'if-task', 'InstanceFleetType': 'TASK'}}", NULL, "['if-task']"),
        PROGRESS_WORKING);
}

#define NODE(id) "{'id': '" id "', 'group_id': 'ig-task'}"

TEST(what_is_ended_is_followed_until_it_is_gone)
{
    const Case nodes = {GROUPS, .facts = "{'nodes': [" NODE("i-a") ", " NODE("i-b") "]}",
                        .action = "{'name': 'end-nodes', 'ids': ['i-a', 'i-b']}"};
    assert_int_equal(progress_of(&nodes, NULL, "[" NODE("i-a") ", " NODE("i-b") "]", NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&nodes, NULL, "[" NODE("i-b") "]", NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&nodes, NULL, "[" NODE("i-c") "]", NULL), PROGRESS_DONE);

    const Case cluster = {GROUPS, .action = "{'name': 'terminate'}"};
    assert_int_equal(progress_of(&cluster, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&cluster, "{'Cluster.Status.State': 'TERMINATING'}", NULL, NULL), PROGRESS_WORKING);
    assert_int_equal(progress_of(&cluster, "{'Cluster.Status.State': 'TERMINATED'}", NULL, NULL), PROGRESS_DONE);
}
