/* The operator's agreement to a plan, by flags or at a prompt. */
#pragma once

#include "cli/cli.h"
#include "planner/plan.h"

/* Refuses a word in --allow that is no impact. */
bool consent_check_flags(const Cli *cli, GError **error);

/* The plan has been shown. With consent, it also asks for each secret that the plan's intent lacks, and fills it in. */
bool consent_obtain(const Cli *cli, Plan *plan, GError **error);
