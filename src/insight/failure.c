#include "insight/failure.h"

static const Failure failures[] = {
    {"BOOTSTRAP_FAILURE", "The action's stderr says why. Mend its script or its arguments.", "bootstrap_action"},
    {"STEP_FAILURE", "The step's stderr says why. A copy takes no steps, so add the mended one.", ""},
    {"VALIDATION_ERROR", "EMR could not launch it as it was asked for. Change what the reason names.", ""},
    {"INSTANCE_FAILURE", "It lost nodes that it needed. If they were spot nodes, make them on-demand.", ""},
    {"INSTANCE_FLEET_TIMEOUT", "A fleet was not filled in time. Give it more types or subnets.", ""},
    {NULL, "A copy with the same settings may well start.", ""},
};

const Failure *failure_of(const cJSON *cluster)
{
    if (!json_is(cluster, "state", "TERMINATED_WITH_ERRORS"))
        return NULL;
    const Failure *failure = failures;
    while (failure->code && !json_is(cluster, "reason_code", failure->code))
        failure++;
    return failure;
}
