/* Calls as a shell script for the AWS CLI. No secret is printed: each is read from a variable. */
#pragma once

#include "aws/client.h"
#include "planner/plan.h"

/* The calls of `plan` with the waits between them, each command run only if the last went well. The caller frees it. */
char *script_from_plan(const Plan *plan, const AwsOptions *aws);

/* Appends the command for one call. */
void script_add_call(GString *out, const Call *call, const AwsOptions *aws);

/* Appends to `argv`, whose strings it owns, the options that take the CLI to the same account and region. */
void script_add_options(GPtrArray *argv, const AwsOptions *aws);
