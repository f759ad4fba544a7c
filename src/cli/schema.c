#include "cli/cli.h"
#include "spec/reference.h"

#include <stdio.h>

static int run(Cli *cli, GError **error);

const Command command_schema = {
    .name = "schema",
    .summary = "Print a JSON Schema of the spec, for editors",
    .flags = FLAG(MARKDOWN),
    .offline = true,
    .run = run,
};

static int run(Cli *cli, G_GNUC_UNUSED GError **error)
{
    if (cli_has(cli, FLAG_MARKDOWN)) {
        g_autofree char *markdown = reference_markdown();
        fputs(markdown, stdout);
        return EXIT_SUCCESS;
    }
    g_autoptr(cJSON) schema = reference_schema();
    return cli_print_json(schema);
}
