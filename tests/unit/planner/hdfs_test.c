#include "scene.h"
#include "unit.h"

#define SHRINK GROUPS, "{'core_instance_group': {'instance_count': 3}}", "disruptive", "ModifyInstanceGroups"
#define USE(members) .facts = "{'hdfs': {" members "}}"

TEST(a_core_shrink_says_whether_the_data_fits_and_is_never_refused_for_it)
{
    check_cases({SHRINK, "would still fit: it fills 30% of 4 core nodes, and would fill about 40% of 3",
                 USE("'used_percent': 30, 'core_nodes': 4")},
                {SHRINK, "hdfs-tight", USE("'used_percent': 66, 'core_nodes': 4")},
                {SHRINK, "or have 5 core nodes", USE("'used_percent': 90, 'core_nodes': 4")},
                {SHRINK, "no figures", USE("'used_percent': 30")},
                {SHRINK, "cloudwatch:GetMetricData", USE("'is_unread': true")});
}
