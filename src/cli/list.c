#include "base/error.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "cli/table.h"
#include "spec/spec.h"

static int run(Cli *cli, GError **error);

const Command command_list = {
    .name = "list",
    .arguments = "KIND [CLUSTER]",
    .summary = "List clusters, instances, volumes, subnets, or a cluster's steps or nodes",
    .details =
        "KIND is clusters, instances, volumes or subnets, or with a CLUSTER, steps or nodes. With --json it prints "
        "an array of objects, each with at least id, name and state.",
    .least = 1,
    .most = 2,
    .flags = FLAG(ALL) | FLAG(JSON),
    .choices = "clusters instances volumes subnets steps nodes",
    .run = run,
};

static bool check_arguments(const char *name, const char *cluster, GError **error)
{
    const ListKind *kind = list_kind_find(name);
    if (!kind)
        return error_set(error, "cannot list \"%s\"; the kinds are: %s", name, command_list.choices);
    if (!list_kind_needs_cluster(kind))
        return !cluster || error_set(error, "\"%s\" is one argument too many for list %s", cluster, name);
    SpecKind id_kind;
    return (cluster && spec_kind_of(cluster, &id_kind, NULL) && id_kind == SPEC_CLUSTER) ||
           error_set(error, "list %s needs a cluster's id (j-…)", name);
}

static void print_rows(const Cli *cli, const ListKind *kind, const GPtrArray *rows)
{
    if (cli_has(cli, FLAG_JSON)) {
        g_autoptr(cJSON) array = cJSON_CreateArray();
        for (guint i = 0; i < rows->len; i++)
            json_append(array, row_to_json(kind, rows->pdata[i]));
        cli_print_json(array);
    } else if (rows->len) {
        table_print(list_kind_columns(kind), rows);
    } else {
        print_line(stderr, "No %s in %s.", cli_argument(cli, 0),
                   cli_argument(cli, 1) ? cli_argument(cli, 1) : aws_client_region(session_client(cli->session)));
    }
}

static int run(Cli *cli, GError **error)
{
    const char *name = cli_argument(cli, 0), *cluster = cli_argument(cli, 1);
    if (!check_arguments(name, cluster, error))
        return EXIT_FAILURE;
    const ListKind *kind = list_kind_find(name);
    g_autoptr(Listing) listing = listing_new(cli->session, kind, cluster, cli_has(cli, FLAG_ALL), NULL, NULL);
    const ListingStatus *status = listing_status(listing);
    while (status->loading)
        g_main_context_iteration(NULL, TRUE);
    if (status->error) {
        g_propagate_error(error, g_error_copy(status->error));
        return EXIT_FAILURE;
    }
    print_rows(cli, kind, listing_rows(listing));
    return EXIT_SUCCESS;
}
