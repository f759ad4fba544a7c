#include "aws/policy.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/cli.h"

static int run(Cli *cli, GError **error);

const Command command_iam_policy = {
    .name = "iam-policy",
    .arguments = "read-only|operator",
    .summary = "Print the least IAM policy that emrald needs",
    .details = "The policy allows the calls that this version can make, and no others. Narrow the statements about "
               "logs to your log buckets, and the one that passes roles to your clusters' roles.",
    .least = 1,
    .most = 1,
    .choices = "read-only operator",
    .offline = true,
    .run = run,
};

static int run(Cli *cli, GError **error)
{
    const char *role = cli_argument(cli, 0);
    if (!text_is_any(role, "read-only", "operator")) {
        error_set(error, "there is no policy \"%s\"; ask for read-only or operator", role);
        return EXIT_FAILURE;
    }
    g_autoptr(cJSON) policy = aws_policy_new(text_equal(role, "operator"));
    return cli_print_json(policy);
}
