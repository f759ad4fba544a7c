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
}

TEST(an_empty_tag_is_not_a_missing_one)
{
    const Case tag = {GROUPS, "{'tags': {'note': ''}}"};
    assert_int_equal(progress_of(&tag, NULL, NULL, NULL), PROGRESS_UNSEEN);
    assert_int_equal(progress_of(&tag, "{'Cluster.Tags.+': {'Key': 'note', 'Value': ''}}", NULL, NULL), PROGRESS_DONE);
}
