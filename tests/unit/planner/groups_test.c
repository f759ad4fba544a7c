#include "unit.h"

#include "planner/scene.h"

/* clang-format off */

#define TASK(members) "{'task_instance_group': [{" members "}]}"
#define CORE(members) "{'core_instance_group': {" members "}}"
#define ADDED "'name': 'more', 'instance_type': 'c5.xlarge'}, {"
#define SITE(properties) "[{'Classification': 'hive-site', 'Properties': {" properties "}}]"
#define SETTING(classification) CORE("'configurations': {'Classification': '" classification "', 'Properties': {'a': '1'}}")
#define THREE_MASTERS "{'InstanceGroups.0.RequestedInstanceCount': 3}"
#define MASKED "'InstanceGroups.1.Configurations': " SITE("'a': '1', 'b': '2', 'db.password': '********'")
#define NAMESAKE(type, count) "'InstanceGroups.+': {'Id': 'ig-new', 'Name': 'task', 'InstanceGroupType': 'TASK'," \
    " 'InstanceType': '" type "', 'RequestedInstanceCount': " count ", 'Status': {'Timeline': {'CreationDateTime': 200}}}"
#define POLICY_ON(cluster, period, most) "{'Constraints': {'MinCapacity': 1, 'MaxCapacity': " most "}, 'Rules': [{'Name': 'out'," \
    " 'Action': {'SimpleScalingPolicyConfiguration': {'ScalingAdjustment': 1}}, 'Trigger': {'CloudWatchAlarmDefinition':" \
    " {'ComparisonOperator': 'LESS_THAN', 'MetricName': 'IsIdle', 'Period': " period ", 'Threshold': 1," \
    " 'Dimensions': [{'Key': 'JobFlowId', 'Value': '" cluster "'}]}}}]}"
#define POLICY(most) POLICY_ON(GROUPS, "300", most)
#define ADVANCED "{'Cluster.ReleaseLabel': 'emr-7.5.0', 'ManagedScalingPolicy': {'ScalingStrategy': 'ADVANCED'," \
    " 'UtilizationPerformanceIndex': 50, 'ComputeLimits': {'UnitType': 'Instances', 'MinimumCapacityUnits': 2, 'MaximumCapacityUnits': 9}}}"
#define MANAGED(members) "{'managed_scaling_policy': {'unit_type': 'Instances', 'minimum_capacity_units': 2, " members "}}"

TEST(groups_are_resized_in_place)
{
    check_cases(
        {GROUPS, CORE("'instance_count': 5"), "in-place", "ModifyInstanceGroups", "'InstanceCount':5", "Configurations"},
        {GROUPS, CORE("'instance_count': 3"), "disruptive", "ModifyInstanceGroups"},
        {GROUPS, CORE("'instance_count': 2"), "disruptive", "ModifyInstanceGroups", "near-replication"},
        {GROUPS, CORE("'instance_count': 0"), "refused", .says = "at least 1 node"},
        {GROUPS, CORE("'instance_count': null"), "refused", .says = "cannot be cleared"},
        {GROUPS, CORE("'instance_count': 2001"), "refused", .says = "from 0 to 2000"},
        {GROUPS, CORE("'instance_count': 2"), "refused", .says = "below-replication",
         .reads = "{'InstanceGroups.1.Configurations': [{'Classification': 'hdfs-site', 'Properties': {'dfs.replication': '3'}}]}"},
        {GROUPS, CORE("'instance_count': 300"), "in-place", "ModifyInstanceGroups", "few-addresses"},
        {GROUPS, CORE("'instance_count': 5"), "refused", .says = "cluster-not-up", .reads = "{'Cluster.Status.State': 'STARTING'}"},
        {GROUPS, CORE("'instance_count': 5, 'id': 'ig-other'"), "refused", .says = "no-such-group"},
        {GROUPS, CORE("'shrink_policy': {'decommission_timeout': '10m'}"), "in-place", "ModifyInstanceGroups", "'DecommissionTimeout':600"},
        {GROUPS, "{'master_instance_group': {'instance_count': 2}}", "refused", .says = "1 master node, or 3"});
}

TEST(only_a_core_shrink_needs_the_name_typed)
{
    g_autoptr(Plan) core = scene_plan(&(Case){GROUPS, CORE("'instance_count': 3")});
    g_autoptr(Plan) task = scene_plan(&(Case){GROUPS, TASK("'name': 'task', 'instance_count': 1")});
    assert_true(core->needs_name);
    assert_false(task->needs_name);
}

TEST(task_groups_are_added_and_swapped)
{
    check_cases(
        {GROUPS, TASK("'name': 'more', 'instance_type': 'c5.xlarge', 'bid_price': 0.20"), "in-place", "AddInstanceGroups",
         "'Market':'SPOT','BidPrice':'0.20'"},
        {GROUPS, TASK("'name': 'more'"), "refused", .says = "task_instance_group[more].instance_type"},
        {GROUPS, TASK("'name': 'more', 'instance_type': 'c5.xlrage'"), "refused", .says = "no-such-type"},
        {GROUPS, TASK("'name': 'more', 'instance_type': 'c9.huge'"), "in-place", "AddInstanceGroups", "unchecked",
         .facts = "{'instance-types': 'unknown'}"},
        {GROUPS, TASK("'name': 'task', 'bid_price': null"), "disruptive", "AddInstanceGroups ModifyInstanceGroups",
         "'Market':'ON_DEMAND'", "BidPrice"},
        {GROUPS, TASK("'name': 'task', 'bid_price': null, 'market': 'spot'"), "disruptive",
         "AddInstanceGroups ModifyInstanceGroups", "'Market':'SPOT'", "BidPrice"},
        {GROUPS, TASK("'name': 'task', 'bid_price': '0.2', 'market': 'ON_DEMAND'"), "refused", .says = "takes no bid_price"},
        {GROUPS, TASK("'name': 'task', 'market': 'ON_DEMAND'"), "disruptive", "AddInstanceGroups ModifyInstanceGroups", .omits = "BidPrice"},
        {GROUPS, TASK("'name': 'more', 'instance_type': 'c5.xlarge', 'shrink_policy': {'decommission_timeout': 60}"), "in-place",
         "AddInstanceGroups ModifyInstanceGroups", "'InstanceGroupId':'(new id)','ShrinkPolicy'"},
        {GROUPS, TASK("'id': 'ig-task', 'name': 'more'"), "refused", .says = "shared-name",
         .reads = "{'InstanceGroups.+': {'Id': 'ig-more', 'Name': 'more', 'InstanceGroupType': 'TASK', 'RequestedInstanceCount': 1}}"},
        {GROUPS, TASK("'id': 'ig-task', 'name': 'other'"), "disruptive", "AddInstanceGroups ModifyInstanceGroups", "'Name':'other'"},
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge', 'instance_count': 0"), "disruptive",
         "ModifyInstanceGroups AddInstanceGroups"},
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge'"), "disruptive",
         "AddInstanceGroups PutAutoScalingPolicy RemoveAutoScalingPolicy ModifyInstanceGroups", "'InstanceGroupId':'(new id)'",
         .reads = "{'InstanceGroups.2.AutoScalingPolicy': " POLICY("8") "}"},
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge'"), "refused", .says = "db.password is a secret",
         .reads = "{'InstanceGroups.2.Configurations': " SITE("'db.password': '********'") "}"},
        {GROUPS, TASK("'name': 'task', 'ebs_config': [{'size': 64, 'type': 'io1'}]"), "refused", .says = "io1 takes 100 to 3200 IOPS"},
        {GROUPS, TASK("'name': 'task', 'ebs_config': null"), "none", .says = "filled-in"},
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge', 'ebs_config': null"), "disruptive",
         "AddInstanceGroups ModifyInstanceGroups", .omits = "EbsConfiguration"},
        {GROUPS, TASK("'id': 'ig-none', 'instance_count': 1"), "refused", .says = "no task group ig-none"},
        {GROUPS, TASK("'instance_type': 'c5.xlarge', 'instance_count': 3"), "none"},
        {GROUPS, TASK("'instance_type': 'c5.2xlarge'"), "refused", .says = "needs a name or an id"},
        {GROUPS, "{'task_instance_group': [{'name': 'task'}, {'id': 'ig-task'}]}", "refused", .says = "Two entries"});
}

TEST(an_interrupted_swap_is_finished_and_a_finished_one_is_no_change)
{
    check_cases(
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge'"), "disruptive", "ModifyInstanceGroups",
         "{'InstanceGroupId':'ig-task','InstanceCount':0}", .reads = "{" NAMESAKE("c5.2xlarge", "3") "}"},
        {GROUPS, TASK("'id': 'ig-task', 'instance_type': 'c5.2xlarge'"), "disruptive",
         "PutAutoScalingPolicy RemoveAutoScalingPolicy ModifyInstanceGroups", "'InstanceGroupId':'ig-new','AutoScalingPolicy'",
         .reads = "{" NAMESAKE("c5.2xlarge", "3") ", 'InstanceGroups.2.AutoScalingPolicy': " POLICY("8") "}"},
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge', 'ebs_config': null"), "disruptive", "ModifyInstanceGroups",
         .reads = "{" NAMESAKE("c5.2xlarge", "3") "}"},
        {GROUPS, TASK("'name': 'task', 'instance_type': 'c5.2xlarge', 'autoscaling_policy': null"), "disruptive",
         "RemoveAutoScalingPolicy ModifyInstanceGroups",
         .reads = "{" NAMESAKE("c5.2xlarge", "3") ", 'InstanceGroups.2.AutoScalingPolicy': " POLICY("8") "}"},
        {GROUPS, TASK("'name': 'task', 'instance_count': 4"), "refused", .says = "ig-task, ig-new",
         .reads = "{" NAMESAKE("c5.2xlarge", "3") "}"},
        {GROUPS, TASK("'id': 'ig-task', 'instance_type': 'c5.2xlarge'"), "none",
         .reads = "{" NAMESAKE("c5.2xlarge", "3") ", 'InstanceGroups.2.RequestedInstanceCount': 0}"},
        {GROUPS, TASK("'id': 'ig-task', 'instance_count': 2"), "in-place", "ModifyInstanceGroups", "ig-new", "ig-task",
         .reads = "{" NAMESAKE("c5.2xlarge", "0") ", 'InstanceGroups.2.RequestedInstanceCount': 0}"});
}

TEST(a_swap_drains_only_after_the_new_group_runs)
{
    const char *edits = TASK("'name': 'task', 'instance_type': 'c5.2xlarge'");
    g_autoptr(Plan) whole = scene_plan(&(Case){GROUPS, edits});
    g_autoptr(Plan) resumed = scene_plan(&(Case){GROUPS, edits, .reads = "{" NAMESAKE("c5.2xlarge", "3") "}"});
    assert_true(((Call *)whole->calls->pdata[0])->blocks);
    assert_string_equal(((Call *)resumed->calls->pdata[0])->awaits, "ig-new");
}

TEST(a_group_is_emptied_only_after_those_that_are_added_run)
{
    g_autoptr(Plan) emptied = scene_plan(&(Case){GROUPS, TASK(ADDED "'name': 'task', 'instance_count': 0")});
    g_autoptr(Plan) grown = scene_plan(&(Case){GROUPS, TASK(ADDED "'name': 'task', 'instance_count': 4")});
    assert_true(((Call *)emptied->calls->pdata[0])->blocks);
    assert_false(((Call *)grown->calls->pdata[0])->blocks);
}

TEST(reconfiguration_never_sends_a_mask)
{
    check_cases(
        {GROUPS, CORE("'configurations': " SITE("'b': 3")), "disruptive", "ModifyInstanceGroups",
         "'OVERWRITE','Configurations':[{'Classification':'hive-site','Properties':{'a':'1','b':'3'}}]",
         .reads = "{'InstanceGroups.1.Configurations': " SITE("'a': '1', 'b': '2'") "}"},
        {GROUPS, CORE("'configurations': " SITE("'b': 3")), "disruptive", "ModifyInstanceGroups",
         "'MERGE','Configurations':[{'Classification':'hive-site','Properties':{'b':'3'}}]", .reads = "{" MASKED "}"},
        {GROUPS, CORE("'configurations': " SITE("'b': null")), "refused", .says = "db.password", .reads = "{" MASKED "}"},
        {GROUPS, CORE("'configurations': " SITE("'b': 3")), "refused", .says = "db.password",
         .reads = "{" MASKED ", 'Cluster.ReleaseLabel': 'emr-6.5.0'}"},
        {GROUPS, CORE("'configurations': " SITE("'b': null, 'db.password': 'hunter2'")), "disruptive", "ModifyInstanceGroups",
         "asked for at apply", "hunter2", .reads = "{" MASKED "}"},
        {GROUPS, CORE("'configurations': [{'Classification': 'hive-site', 'Properties': null}]"), "disruptive",
         "ModifyInstanceGroups", "'Configurations':[]", .reads = "{" MASKED "}"},
        {GROUPS, CORE("'configurations': " SITE("'other': '********'")), "refused", .says = "masked-secret"},
        {GROUPS, CORE("'configurations': " SITE("'a': '1'")), "refused", .says = "release-too-old",
         .reads = "{'Cluster.ReleaseLabel': 'emr-5.20.0'}"},
        {GROUPS, CORE("'configurations': [{'Classification': 'spark-env', 'Configurations': " SITE("'a': '1'") "}]"), "disruptive",
         "ModifyInstanceGroups", "'MERGE','Configurations':[{'Classification':'spark-env','Configurations':[{", .reads = "{" MASKED "}"},
        {GROUPS, SETTING("hbase-site"), "refused", .says = "hbase-site cannot be changed", .reads = "{'Cluster.ReleaseLabel': 'emr-5.29.0'}"},
        {GROUPS, SETTING("hbase-site"), "disruptive", "ModifyInstanceGroups"},
        {GROUPS, SETTING("hadoop-kms-site"), "refused", .says = "cannot be changed", .reads = THREE_MASTERS},
        {GROUPS, SETTING("hdfs-encryption-zones"), "refused", .says = "cannot be changed", .reads = THREE_MASTERS},
        {GROUPS, SETTING("capacity-scheduler"), "disruptive", "ModifyInstanceGroups", "scheduler-queues", .reads = THREE_MASTERS},
        {GROUPS, "{'configurations': " SITE("'db.password': 'hunter2'") "}", "none", .says = "not-compared",
         .reads = "{'Cluster.Configurations': " SITE("'db.password': '********'") "}"});
}

TEST(scaling_policies_are_checked_and_rated)
{
    check_cases(
        {GROUPS, CORE("'autoscaling_policy': " POLICY("8")), "in-place", "PutAutoScalingPolicy"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY("3")), "disruptive", "PutAutoScalingPolicy"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY("0")), "refused", .says = "MinCapacity"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY("8")), "none", .reads = "{'InstanceGroups.1.AutoScalingPolicy': " POLICY("8") "}"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY("8")), "refused", .says = "no-autoscaling-role",
         .reads = "{'Cluster.AutoScalingRole': null}"},
        {GROUPS, CORE("'autoscaling_policy': null, 'instance_count': 5"), "in-place",
         "RemoveAutoScalingPolicy ModifyInstanceGroups", .reads = "{'InstanceGroups.1.AutoScalingPolicy': " POLICY("8") "}"},
        {GROUPS, MANAGED("'maximum_capacity_units': 7"), "in-place", "PutManagedScalingPolicy", .omits = "ScalingStrategy"},
        {GROUPS, MANAGED("'maximum_capacity_units': 6"), "disruptive", "PutManagedScalingPolicy"},
        {GROUPS, MANAGED("'maximum_capacity_units': 1"), "refused", .says = "minimum_capacity_units (2) cannot be above"},
        {GROUPS, MANAGED("'maximum_capacity_units': 9, 'maximum_ondemand_capacity_units': 4, 'maximum_core_capacity_units': 5"),
         "refused", .says = "core group is on-demand"},
        {GROUPS, MANAGED("'maximum_capacity_units': 9, 'scaling_strategy': 'ADVANCED', 'utilization_performance_index': 50"),
         "refused", .says = "emr-7.0.0"},
        {GROUPS, "{'managed_scaling_policy': {'unit_type': 'VCPU', 'minimum_capacity_units': 4, 'maximum_capacity_units': 27}}",
         "disruptive", "PutManagedScalingPolicy"},
        {GROUPS, MANAGED("'maximum_capacity_units': 9, 'maximum_core_capacity_units': 9"), "none",
         .reads = "{'ManagedScalingPolicy.ComputeLimits': {'UnitType': 'Instances', 'MinimumCapacityUnits': 2, 'MaximumCapacityUnits': 9}}"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY_ON(GROUPS, "60", "8")), "refused", .says = "every 300 seconds"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY_ON("j-OTHER", "300", "8")), "in-place", "PutAutoScalingPolicy", "foreign-metrics"},
        {GROUPS, CORE("'autoscaling_policy': " POLICY("8")), "in-place", "PutAutoScalingPolicy", "two-policies", .reads = ADVANCED},
        {GROUPS, MANAGED("'maximum_capacity_units': 9"), "in-place", "PutManagedScalingPolicy", "two-policies",
         .reads = "{'InstanceGroups.1.AutoScalingPolicy': " POLICY("8") "}"},
        {GROUPS, MANAGED("'maximum_capacity_units': 9, 'maximum_ondemand_capacity_units': 5"), "refused",
         .says = "give a maximum_core_capacity_units"},
        {GROUPS, MANAGED("'utilization_performance_index': 1"), "in-place", "PutManagedScalingPolicy", "Index':1", .reads = ADVANCED},
        {GROUPS, MANAGED("'utilization_performance_index': 30"), "refused", .says = "1, 25, 50, 75 or 100", .reads = ADVANCED},
        {GROUPS, MANAGED("'scaling_strategy': 'DEFAULT'"), "in-place", "PutManagedScalingPolicy", .omits = "Index", .reads = ADVANCED},
        {GROUPS, MANAGED("'scaling_strategy': 'DEFAULT', 'utilization_performance_index': 25"), "refused", .says = "and only that",
         .reads = ADVANCED},
        {GROUPS, MANAGED("'maximum_core_capacity_units': null"), "none", .reads = ADVANCED},
        {GROUPS, "{'managed_scaling_policy': {'unit_type': 'InstanceFleetUnits'}}", "refused", .says = "Instances or VCPU", .reads = ADVANCED},
        {FLEETS, MANAGED("'maximum_capacity_units': 9"), "refused", .says = "InstanceFleetUnits"});
}

TEST(a_core_maximum_below_today_s_nodes_needs_the_name_typed)
{
    g_autoptr(Plan) plan = scene_plan(&(Case){GROUPS, MANAGED("'maximum_capacity_units': 9, 'maximum_core_capacity_units': 3")});
    assert_true(plan->impact == IMPACT_DISRUPTIVE && plan->needs_name);
}

TEST(emptied_groups_may_count_towards_the_limit)
{
    g_autofree char *reads = scene_repeat("{@}", "'InstanceGroups.+#': {'Id': 'ig-#', 'Name': 'task', 'InstanceGroupType': 'TASK',"
                                                 " 'RequestedInstanceCount': 0}", 47);
    check_cases({GROUPS, TASK("'name': 'more', 'instance_type': 'c5.xlarge'"), "in-place", "AddInstanceGroups", "many-groups", .reads = reads});
}
