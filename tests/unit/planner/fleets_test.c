#include "unit.h"

#include "planner/scene.h"

/* clang-format off */

#define CORE(members) "{'core_instance_fleet': {" members "}}"
#define TYPES(first) CORE("'instance_type_configs': [{'instance_type': 'r5.xlarge'}, {'instance_type': 'm5.xlarge'" first "}]")
#define SITE(value) "[{'Classification': 'yarn-site', 'Properties': {'password': '" value "'}}]"
#define MASKED "{'InstanceFleets.1.InstanceTypeSpecifications.0.Configurations': " SITE("********") "}"
#define TASK_FLEET(spot) "{'InstanceFleets.+': {'Id': 'if-task', 'InstanceFleetType': 'TASK', 'TargetSpotCapacity': " spot "," \
    " 'InstanceTypeSpecifications': [{'InstanceType': 'c5.xlarge'}]}}"

TEST(fleet_targets_go_together)
{
    check_cases(
        {FLEETS, CORE("'target_spot_capacity': 5"), "in-place", "ModifyInstanceFleet",
         "'TargetOnDemandCapacity':2,'TargetSpotCapacity':5", "InstanceTypeConfigs"},
        {FLEETS, CORE("'target_spot_capacity': 0"), "disruptive", "ModifyInstanceFleet", "'TargetSpotCapacity':0"},
        {FLEETS, CORE("'target_spot_capacity': 0, 'target_on_demand_capacity': 0"), "refused", .says = "above 0"},
        {FLEETS, "{'master_instance_fleet': {'target_on_demand_capacity': 3}}", "replace", "RunJobFlow"},
        {FLEETS, "{'master_instance_fleet': {'target_on_demand_capacity': 3}, 'release_label': 'emr-6.10.0'}", "refused",
         .says = "next patch"},
        {FLEETS, "{'core_instance_group': {'instance_type': 'm5.xlarge'}}", "refused", .says = "groups-and-fleets"});
}

TEST(fleet_types_are_sent_whole_but_for_their_settings)
{
    check_cases(
        {FLEETS, TYPES(""), "none"},
        {FLEETS, TYPES(", 'weighted_capacity': 2"), "in-place", "ModifyInstanceFleet",
         "{'InstanceType':'r5.xlarge','WeightedCapacity':1,'BidPriceAsPercentageOfOnDemandPrice':100,'EbsConfiguration'",
         "Configurations", MASKED},
        {FLEETS, TYPES(", 'bid_price': '0.3'"), "in-place", "ModifyInstanceFleet", "'BidPrice':'0.3','EbsConfiguration'", "Target"},
        {FLEETS, TYPES(", 'bid_price_as_percentage_of_on_demand_price': 80"), "in-place", "ModifyInstanceFleet", "Price':80",
         "'BidPrice':", "{'InstanceFleets.1.InstanceTypeSpecifications.0.BidPrice': '0.3'}"},
        {FLEETS, TYPES(", 'bid_price': '0.3', 'bid_price_as_percentage_of_on_demand_price': 80"), "refused", .says = "not both"},
        {FLEETS, TYPES(", 'bid_price': '0.3', 'bid_price_as_percentage_of_on_demand_price': 100"), "in-place", "ModifyInstanceFleet",
         "'BidPrice':'0.3','EbsConfiguration'", .reads = "{'InstanceFleets.1.InstanceTypeSpecifications.0.BidPriceAsPercentageOfOnDemandPrice': 80}"},
        {FLEETS, "{'master_instance_fleet': {'instance_type_configs': {'instance_type': 'r5.xlarge'}}}", "in-place",
         "ModifyInstanceFleet", "is not replaced"},
        {FLEETS, TYPES(", 'ebs_config': null"), "none", .says = "filled-in"},
        {FLEETS, TYPES(", 'ebs_config': null, 'priority': 1"), "in-place", "ModifyInstanceFleet", "'Priority':1,'EbsConfiguration'"},
        {FLEETS, TYPES(", 'configurations': " SITE("x")), "disruptive", "ModifyInstanceFleet", .reads = MASKED},
        {FLEETS, TYPES(", 'configurations': [{'Classification': 'a', 'Properties': {'b': 'c'}}]"), "refused",
         .says = "masked-secret", .reads = MASKED},
        {FLEETS, CORE("'instance_type_configs': []"), "refused", .says = "cannot be cleared"},
        {FLEETS, CORE("'resize_specifications': {'spot_resize_specification': {'timeout_duration_minutes': '1h'}}"), "in-place",
         "ModifyInstanceFleet", "'TimeoutDurationMinutes':60"},
        {FLEETS, CORE("'launch_specifications': {'spot_specification': {'allocation_strategy': 'price-capacity-optimized'}}"), "none"},
        {FLEETS, CORE("'launch_specifications': {'spot_specification': {'timeout_duration_minutes': 20}}"), "replace",
         "RunJobFlow", "'AllocationStrategy':'price-capacity-optimized'"},
        {FLEETS, CORE("'context': 'x'"), "refused", .says = "reserved"});
}

TEST(the_task_fleet_is_added_and_emptied)
{
    check_cases(
        {FLEETS, "{'task_instance_fleet': {'target_spot_capacity': 2, 'instance_type_configs': {'instance_type': 'c5.xlarge'}}}",
         "in-place", "AddInstanceFleet", "'InstanceFleetType':'TASK'"},
        {FLEETS, "{'task_instance_fleet': null}", "none"},
        {FLEETS, "{'task_instance_fleet': null}", "disruptive", "ModifyInstanceFleet",
         "'TargetOnDemandCapacity':0,'TargetSpotCapacity':0", .reads = TASK_FLEET("2")},
        {FLEETS, "{'task_instance_fleet': null}", "none", .reads = TASK_FLEET("0")},
        {FLEETS, "{'name': 'other'}", "replace", "RunJobFlow", "not-launched", "TASK", TASK_FLEET("0")});
}

TEST(a_fleet_takes_more_than_five_types_only_with_a_strategy)
{
    g_autofree char *six = scene_repeat(CORE("'instance_type_configs': [@]"), "{'instance_type': 'm#.large'}", 6);
    const char *any_type = "{'instance-types': 'unknown'}";
    check_cases(
        {FLEETS, six, "in-place", "ModifyInstanceFleet", .facts = any_type},
        {FLEETS, six, "refused", .says = "too-many", .reads = "{'InstanceFleets.1.LaunchSpecifications': null}", .facts = any_type});
}
