#include "unit.h"

#include "planner/scene.h"

/* clang-format off */

#define ENDED "{'Cluster.Status.State': 'TERMINATED'}"

TEST(what_aws_respells_or_fills_in_is_no_change)
{
    check_cases(
        {GROUPS, "{'log_uri': 's3://logs/emr', 'applications': 'SPARK', 'service_role': 'arn:aws:iam::1:role/role'}", "none"},
        {GROUPS, "{'ec2_attributes': [{'instance_profile': 'nodes', 'subnet_ids': ['subnet-a'], 'key_name': ''}]}", "none"},
        {GROUPS, "{'ec2_attributes': {'emr_managed_master_security_group': null}}", "none", .says = "filled-in"},
        {GROUPS, "{'ebs_root_volume_size': 15, 'ebs_root_volume_iops': 0, 'tags': {'aws:by': 'x'}}", "none"},
        {GROUPS, "{'tags': {'Value': 'j-GROUPS'}}", "in-place", "AddTags", "'Value':'j-GROUPS'"},
        {GROUPS, "{'visible_to_all_users': true}", "none", .says = "no-effect"},
        {GROUPS, "{'additional_info': '{}'}", "none", .says = "not-compared"},
        {GROUPS, "{'core_instance_group': {'ebs_config': [{'size': 32, 'type': 'gp2', 'iops': 0}, {'size': '32', 'type': 'GP2'}]}}", "none"},
        {GROUPS, "{'scale_down_behavior': 'SOMETHING_NEW'}", "none", .reads = "{'Cluster.ScaleDownBehavior': 'SOMETHING_NEW'}"},
        {GROUPS, "{'scale_down_behavior': 'SOMETHING_NEW'}", "refused", .says = "one of"},
        {GROUPS, "{}", "none", .reads = "{'AutoTerminationPolicy': 'unknown', 'BootstrapActions': 'unknown'}"},
        {FLEETS, "{'ec2_attributes': {'subnet_id': 'subnet-a'}}", "none"});
}

TEST(cluster_settings_change_in_place)
{
    check_cases(
        {GROUPS, "{'tags': {'team': null, 'note': ''}}", "in-place", "RemoveTags AddTags", "'TagKeys':['team']"},
        {GROUPS, "{'tags': {'a': 'x;y'}}", "refused", .says = "letters, digits"},
        {GROUPS, "{'tags': {'a': 'Zoe\\u0308'}}", "in-place", "AddTags"},
        {GROUPS, "{'tags': {'aws:by': 'y'}}", "refused", .says = "reserved-tag"},
        {GROUPS, "{'tags': {'secret': 'santa'}}", "in-place", "AddTags", "'after':'santa'"},
        {GROUPS, "{'termination_protection': true, 'unhealthy_node_replacement': true}", "in-place",
         "SetTerminationProtection SetUnhealthyNodeReplacement"},
        {GROUPS, "{'step_concurrency_level': 4}", "in-place", "ModifyCluster"},
        {GROUPS, "{'step_concurrency_level': 4}", "refused", .says = "emr-5.28.0", .reads = "{'Cluster.ReleaseLabel': 'emr-5.9.0'}"},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': '1h'}}", "disruptive", "PutAutoTerminationPolicy"},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': '1h'}}", "in-place", "PutAutoTerminationPolicy",
         .reads = "{'AutoTerminationPolicy.IdleTimeout': 60}"},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': 60}}", "refused", .says = "emr-6.1.0",
         .reads = "{'Cluster.ReleaseLabel': 'emr-6.0.0'}"},
        {GROUPS, "{'keep_job_flow_alive_when_no_steps': false, 'step': {'name': 's', 'hadoop_jar_step': {'jar': 'j'}}}",
         "disruptive", "AddJobFlowSteps SetKeepJobFlowAliveWhenNoSteps"},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': null}}", "none"},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': null}}", "in-place", "RemoveAutoTerminationPolicy",
         .reads = "{'AutoTerminationPolicy.IdleTimeout': 7200}"},
        {GROUPS, "{'managed_scaling_policy': {'maximum_core_capacity_units': null}}", "none"},
        {GROUPS, "{'tags': ''}", "none"},
        {FLEETS, "{'core_instance_group': {'instance_type': 'r5.xlarge'}}", "refused",
         .says = "'groups-and-fleets','path':'core_instance_group'"},
        {GROUPS, "{'tags': {'a': 'b'}}", "refused", .says = "cluster-ended", .reads = ENDED},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': 60}}", "disruptive", "PutAutoTerminationPolicy", "when Trino is busy",
         .reads = "{'Cluster.Applications.+': {'Name': 'Trino'}}"},
        {GROUPS, "{'auto_termination_policy': {'idle_timeout': 60}}", "disruptive", "PutAutoTerminationPolicy",
         .reads = "{'AutoTerminationPolicy.IdleTimeout': 61}"},
        {GROUPS, "{'keep_job_flow_alive_when_no_steps': true}", "in-place", "SetKeepJobFlowAliveWhenNoSteps",
         .reads = "{'Cluster.AutoTerminate': true}"},
        {GROUPS, "{'extended_support': true}", "refused", .says = "reserved"});
}

TEST(tags_are_held_to_the_limits_of_their_service)
{
    g_autofree char *many = scene_repeat("{'tags': {@}}", "'k#': 'v'", 51), *key = g_strnfill(129, 'k');
    g_autofree char *long_key = g_strdup_printf("{'tags': {'%s': 'v'}}", key);
    check_cases(
        {GROUPS, many, "in-place", "AddTags", "too-many"},
        {VOLUME, many, "refused", .says = "EC2 takes at most 50"},
        {VOLUME, long_key, "refused", .says = "1 to 128 characters"},
        {GROUPS, "{'tags': {'a;b': 'c'}}", "refused", .says = "letters, digits"},
        {INSTANCE, "{'root_block_device': {'tags': {'a': 'b'}}}", "refused", .says = "unknown-value", .reads = "{'Volumes': 'unknown'}"});
}
