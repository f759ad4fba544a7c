#include "base/error.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "cost/money.h"
#include "cost/scan.h"

static int run(Cli *cli, GError **error);

const Command command_attention = {
    .name = "attention",
    .summary = "Find what is failing, stuck or wasting money",
    .details = "Looks for failed steps, suspended groups, capacity below target, subnets short of addresses, idle "
               "clusters, unattached volumes, and gp2 volumes that are cheaper as gp3. It reads every running cluster, "
               "and writes nothing. What it could not check is named, and makes the exit status 1.",
    .flags = FLAG(JSON),
    .run = run,
};

static void show_progress(const ScanProgress *progress)
{
    if (!print_width(stderr))
        return;
    if (progress->is_running)
        fprintf(stderr, "\rRead %u of %u clusters; Ctrl-C stops.", progress->clusters_read, progress->clusters);
    else
        fprintf(stderr, "\r%*s\r", print_width(stderr) - 1, "");
}

static void print_finding(const cJSON *finding)
{
    const char *resource = json_text(finding, "resource");
    bool is_named = !json_is(finding, "name", resource);
    g_autofree char *heading = g_strdup_printf("%s%s%s: %s", is_named ? json_text(finding, "name") : "",
                                               is_named ? " · " : "", resource, json_text(finding, "problem"));
    print_rest(stdout, 0, INK_BOLD, heading);
    print_labelled(stdout, INK_PLAIN, "    ", json_text(finding, "advice"));
    if (json_string(finding, "fix"))
        print_labelled(stdout, INK_GREEN, "    Fix: ", json_text(finding, "fix"));
    double amount = scan_amount(finding);
    g_autofree char *effect = money_describe_change(amount, money_decimals(amount), amount);
    if (amount != 0)
        print_labelled(stdout, INK_PLAIN, "    Cost: ", effect);
}

static int run(Cli *cli, GError **error)
{
    g_autoptr(Scan) scan = scan_start(cli->prices, NULL, NULL);
    const cJSON *report = scan_report(scan);
    while (scan_progress(scan)->is_running || prices_are_coming(cli->prices)) {
        g_main_context_iteration(NULL, TRUE);
        show_progress(scan_progress(scan));
        report = scan_report(scan);
    }
    if (cli_has(cli, FLAG_JSON))
        cli_print_json(report);
    json_each (finding, cli_has(cli, FLAG_JSON) ? NULL : json_member(report, "findings"))
        print_finding(finding);
    json_each (gap, json_member(report, "unchecked"))
        print_labelled(stderr, INK_YELLOW, "Not checked: ", gap->valuestring);
    if (!json_true(report, "complete")) {
        error_set(error, "the scan is not complete");
        return EXIT_FAILURE;
    }
    if (!json_first(json_member(report, "findings")))
        print_line(stderr, "Nothing needs attention.");
    return EXIT_SUCCESS;
}
