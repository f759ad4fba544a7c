#include "base/error.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "spec/facts.h"
#include "spec/spec.h"
#include "spec/walk.h"

static int run(Cli *cli, GError **error);

const Command command_export = {
    .name = "export",
    .arguments = "ID",
    .summary = "Print a live resource as a spec",
    .details = "Planning what it prints gives no changes. It leaves out steps, and any count that a scaling policy "
               "controls.",
    .least = 1,
    .most = 1,
    .flags = FLAG(FORMAT) | FLAG(STEPS),
    .run = run,
};

typedef struct {
    const char *name;
    /* `steps` is NULL without --steps. */
    int (*print)(Cli *cli, const cJSON *live, const cJSON *steps, GError **error);
} Format;

static int print_spec(Cli *cli, const cJSON *live, const cJSON *steps, G_GNUC_UNUSED GError **error)
{
    g_autoptr(cJSON) spec = spec_export(spec_root_of(cli_argument(cli, 0)), live, steps);
    return cli_print_json(spec);
}

static const Format formats[] = {
    {"json", print_spec},
};

static const Format *find_format(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (!name || g_str_equal(formats[i].name, name))
            return &formats[i];
    error_set(error, "cannot export as \"%s\"; the formats are: %s", name, flag_table[FLAG_FORMAT].choices);
    return NULL;
}

static bool warn_if_unknown(const Place *place, G_GNUC_UNUSED gpointer data)
{
    if (!value_is_unknown(place->before))
        return true;
    g_autofree char *text = g_strdup_printf("%s could not be read, and is left out.", place->path);
    print_labelled(stderr, INK_YELLOW, "Warning: ", text);
    return false;
}

static int run(Cli *cli, GError **error)
{
    const char *id = cli_argument(cli, 0);
    const Format *format = find_format(cli_value(cli, FLAG_FORMAT), error);
    SpecKind kind;
    if (!format || !spec_kind_of(id, &kind, error))
        return EXIT_FAILURE;
    g_autofree char *steps_key = cli_has(cli, FLAG_STEPS) ? fact_key(FACT_STEPS, id) : NULL;
    if (steps_key && kind != SPEC_CLUSTER) {
        error_set(error, "--steps is for a cluster, and %s is not one", id);
        return EXIT_FAILURE;
    }
    const Fact *steps = steps_key ? session_fact(cli->session, steps_key) : NULL;
    const cJSON *live = cli_read(cli, id, error);
    if (!live || (steps && !cli_read(cli, steps_key, error)))
        return EXIT_FAILURE;
    spec_walk(spec_root(kind), live, NULL, warn_if_unknown, NULL);
    if (steps && cJSON_GetArraySize(steps->value) >= FACT_STEPS_LIMIT)
        print_labelled(stderr, INK_YELLOW, "Warning: ", "The cluster may have older steps than those exported.");
    return format->print(cli, live, steps ? steps->value : NULL, error);
}
