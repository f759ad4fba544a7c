/* What every subcommand that writes does with its plan: show it, get consent, run it and say how it went. */
#pragma once

#include "cli/cli.h"
#include "planner/plan.h"

/* Returns the exit status. With --dry-run it only shows the plan. */
int execute_plan(Cli *cli, Plan *plan, GError **error);

/* Ends a command that has a plan and will not run it, because of `error`. Returns the exit status. */
int execute_decline(const Cli *cli, const Plan *plan, const char *outcome, const GError *error);
