#include "unit.h"

#include "planner/report.h"
#include "planner/scene.h"

static void assert_report(const Case *test, const char *summary, const char *expected)
{
    g_autoptr(Plan) plan = scene_plan(test);
    g_autoptr(GPtrArray) lines = report_lines(plan);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        const ReportLine *line = lines->pdata[i];
        if (line->kind == REPORT_PART)
            g_string_append_printf(text, "%s %s %s\n", line->sign, line->text, report_impact_label(line->impact));
        else if (line->kind == REPORT_CHANGE)
            g_string_append_printf(text, "%s: %s>%s\n", line->text, line->before ? line->before : "", line->after);
    }
    g_autofree char *summed_up = report_summary(plan);
    assert_string_equal(summed_up, summary);
    assert_string_equal(text->str, expected);
}

TEST(a_report_goes_part_by_part)
{
    assert_report(&(Case){GROUPS,
                          "{'tags': {'team': 'web'}, 'auto_termination_policy': {'idle_timeout': 7200},"
                          " 'task_instance_group': [{'name': 'task', 'ebs_config': {'size': 64, 'type': 'gp3'}}],"
                          " 'step': {'name': 'a\\u009b', 'hadoop_jar_step': {'jar': 'j', 'args': ['b c']}}}"},
                  "2 in place · 2 disruptive",
                  "~ cluster DISRUPTIVE\ntags team: data>web\nidle termination: >2h\n"
                  "± task group \"task\" DISRUPTIVE\ndisks: 2×32 GiB gp2>1×64 GiB gp3\n"
                  "+ step \"a?\" IN PLACE\ncommand: >j 'b c'\non failure: >CONTINUE\n");
}

TEST(a_report_shows_what_a_set_gains_and_loses)
{
    assert_report(&(Case){GROUPS, "{'applications': 'spark, Hive'}"}, "1 in a new cluster",
                  "± cluster NEW CLUSTER\napplications: >adds Hive\n");
    assert_report(&(Case){INSTANCE, "{'vpc_security_group_ids': 'sg-2'}"}, "1 in place",
                  "~ instance IN PLACE\nsecurity groups: >adds sg-2, removes sg-1\n");
}

TEST(a_report_shows_no_secret)
{
    assert_report(
        &(Case){
            GROUPS,
            "{'core_instance_group': {'configurations': {'Classification': 'a', 'Properties': {'password': 'new'}}}}",
            .reads =
                "{'InstanceGroups.1.Configurations': [{'Classification': 'a', 'Properties': {'password': 'old'}}]}"},
        "1 disruptive", "~ core group DISRUPTIVE\na password: ********>(a typed secret)\n");
}
