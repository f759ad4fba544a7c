#include "unit.h"

#include "planner/scene.h"

/* clang-format off */

#define NEW(members) "{'name': 'n', 'release_label': 'emr-7.5.0', 'service_role': 'r', " members "}"
#define IN(subnets, more) "'ec2_attributes': {'instance_profile': 'p', 'subnet_ids': [" subnets "]" more "}"
#define ONE_GROUP "'master_instance_group': {'instance_type': 'm5.xlarge'}"
#define ONE_FLEET "'master_instance_fleet': {'instance_type_configs': [{'instance_type': 'm5.xlarge'}]}"
#define RENAME "{'name': 'other'}"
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
        {GROUPS, "{'extended_support': true}", "refused", .says = "reserved"});
}

TEST(a_copy_has_all_the_edits_and_loses_nothing_in_silence)
{
    check_cases(
        {GROUPS, "{'name': 'other', 'core_instance_group': {'instance_count': 2}}", "replace", "RunJobFlow",
         "{'Key':'emrald:copied-from','Value':'j-GROUPS'}", "aws:by"},
        {GROUPS, RENAME, "replace", "RunJobFlow", "'VolumesPerInstance':2", "OSReleaseLabel", ENDED},
        {GROUPS, RENAME, "replace", "RunJobFlow", "[{'Name':'b','ScriptBootstrapAction':{'Path':'s3://b','Args':['1']}},{'Name':'a'",
         .reads = "{'BootstrapActions': [{'Name': 'b', 'ScriptPath': 's3://b', 'Args': ['1']}, {'Name': 'a', 'ScriptPath': 's3://a'}]}"},
        {GROUPS, RENAME, "refused", .says = "bootstrap_action could not be read", .reads = "{'BootstrapActions': 'unknown'}"},
        {GROUPS, "{'name': 'other', 'bootstrap_action': null}", "replace", "RunJobFlow", .reads = "{'BootstrapActions': 'unknown'}"},
        {GROUPS, RENAME, "replace", "RunJobFlow", .reads = "{'AutoTerminationPolicy': 'unknown', 'Cluster.ReleaseLabel': 'emr-5.29.0'}"},
        {GROUPS, RENAME, "refused", .says = "kdc_admin_password", .reads = "{'Cluster.KerberosAttributes.Realm': 'R'}"},
        {GROUPS, "{'name': 'other', 'kerberos_attributes': {'kdc_admin_password': 'hunter2'}}", "replace", "RunJobFlow",
         "KdcAdminPassword", "hunter2", "{'Cluster.KerberosAttributes.Realm': 'R'}"},
        {GROUPS, RENAME, "refused", .says = "j-COPY is a copy",
         .facts = "{'namesakes': [{'id': 'j-COPY', 'own_tags': {'emrald:copied-from': 'j-GROUPS'}}]}"},
        {GROUPS, RENAME, "replace", "RunJobFlow", "ends-at-once", .reads = "{'Cluster.AutoTerminate': true}"},
        {GROUPS, "{'name': 'a|b'}", "refused", .says = "cannot hold"},
        {GROUPS, NULL, "create", "RunJobFlow", .action = "{'name': 'copy'}", .reads = ENDED},
        {GROUPS, RENAME, "replace", "RunJobFlow", "'Placement':{'AvailabilityZone':'a'}",
         .reads = "{'Cluster.Ec2InstanceAttributes': {'IamInstanceProfile': 'p', 'RequestedEc2AvailabilityZones': ['a']}}"},
        {GROUPS, "{'master_instance_group': null, " ONE_FLEET "}", "replace", "RunJobFlow", "'Ec2SubnetIds':['subnet-a']", "InstanceGroups"});
}

TEST(a_copy_asks_for_no_other_consent)
{
    g_autoptr(Plan) plan = scene_plan(&(Case){GROUPS, "{'name': 'other', 'core_instance_group': {'instance_count': 2}}"});
    assert_false(plan_has_impact(plan, IMPACT_DISRUPTIVE));
    assert_false(plan->needs_name);
}

TEST(subnets_and_security_groups_must_fit_together)
{
    check_cases(
        {NULL, NEW(IN("'subnet-a', 'subnet-b'", "") ", " ONE_FLEET), "create", "RunJobFlow", "'TargetOnDemandCapacity':1"},
        {NULL, NEW(IN("'subnet-a', 'subnet-open'", "") ", " ONE_FLEET), "refused", .says = "subnet-open is public"},
        {NULL, NEW(IN("'subnet-a', 'subnet-far'", "") ", " ONE_FLEET), "refused", .says = "mixed-vpcs"},
        {NULL, NEW(IN("'subnet-a', 'subnet-b', 'subnet-full'", "") ", " ONE_FLEET), "create", "RunJobFlow", "same-zone"},
        {NULL, NEW(IN("'subnet-none'", "") ", " ONE_GROUP), "refused", .says = "no-such-subnet"},
        {NULL, NEW(IN("'subnet-none'", "") ", " ONE_GROUP), "create", "RunJobFlow", "unchecked", .facts = "{'subnets': 'unknown'}"},
        {NULL, NEW(IN("'subnet-a'", ", 'emr_managed_master_security_group': 'sg-1'") ", " ONE_GROUP), "refused", .says = "as a pair"},
        {NULL, NEW(IN("'subnet-open'", ", 'service_access_security_group': 'sg-1'") ", " ONE_GROUP), "refused", .says = "private subnets only"},
        {NULL, NEW(IN("'subnet-a'", ", 'availability_zones': 'a'") ", " ONE_GROUP), "refused", .says = "subnets or zones"},
        {NULL, NEW(IN("'subnet-a'", "")), "refused", .says = "needs a master"},
        {NULL, NEW(IN("'subnet-a'", "") ", " ONE_GROUP ", 'task_instance_group': {'instance_type': 'c5.xlarge'}"), "refused", .says = "no-core"},
        {NULL, "{" ONE_GROUP "}", "refused", .says = "'path':'service_role'"},
        {GROUPS, "{'ec2_attributes': {'subnet_id': 'subnet-full'}}", "refused", .says = "2 free addresses"},
        {GROUPS, "{'ec2_attributes': {'subnet_id': 'subnet-b'}}", "replace", "RunJobFlow", "'ServiceAccessSecurityGroup':'sg-1'"},
        {GROUPS, "{'ec2_attributes': {'subnet_id': 'subnet-far'}}", "replace", "RunJobFlow", "group-dropped", "sg-1"},
        {GROUPS, "{'ec2_attributes': {'subnet_id': 'subnet-far'}}", "refused", .says = "sg-2 is in vpc-1",
         .reads = "{'Cluster.Ec2InstanceAttributes.AdditionalMasterSecurityGroups': ['sg-2']}"});
}
