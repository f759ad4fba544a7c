#include "cli/review.h"

static int run(Cli *cli, GError **error);

const Command command_plan = {
    .name = "plan",
    .arguments = "ID|--new",
    .summary = "Show what edits would change, and what each change costs",
    .details =
        "The edits are the spec file, then each --set and --unset in order. A key that is left out keeps its live "
        "value. Nothing is written to AWS. What --json prints can be saved, reviewed and run with apply --plan.",
    .most = 1,
    .flags = FLAGS_EDITS | FLAG(JSON) | FLAG(DETAILED_EXITCODE),
    .run = run,
};

static int run(Cli *cli, GError **error)
{
    g_autoptr(Plan) plan = review_plan_edits(cli, error);
    return plan ? review_report(cli, plan) : EXIT_FAILURE;
}
