/* The commands that are one action on one resource. */
#include "cli/execute.h"
#include "cli/review.h"

static int run_plain(Cli *cli, GError **error);
static int run_with_ids(Cli *cli, GError **error);
static int run_grow_volumes(Cli *cli, GError **error);

#define ACTION .flags = FLAGS_APPLYING | FLAG(DRY_RUN), .writes = true
#define PLAIN_ACTION ACTION, .least = 1, .most = 1, .run = run_plain
#define ACTION_WITH_IDS ACTION, .least = 2, .most = ANY_NUMBER, .run = run_with_ids

const Command command_terminate = {"terminate", "CLUSTER", "Terminate a cluster",
                                   "Termination protection is never lifted on the way: that is an edit of its own.",
                                   PLAIN_ACTION};

const Command command_cancel_step = {"cancel-step", "CLUSTER STEP...", "Cancel pending or running steps",
                                     ACTION_WITH_IDS};

const Command command_end_nodes = {"end-nodes", "CLUSTER INSTANCE...", "End chosen core or task nodes",
                                   "The nodes end at once, without draining, and their group does not grow back.",
                                   ACTION_WITH_IDS};

const Command command_grow_volumes = {
    "grow-volumes",
    "CLUSTER GROUP SIZE",
    "Grow the data volumes of a group's current nodes",
    "GROUP is a role, a name or an id, and SIZE is in GiB. Nodes that are added later still get the old size.",
    ACTION,
    .least = 3,
    .most = 3,
    .run = run_grow_volumes};

const Command command_start = {"start", "INSTANCE", "Start an instance", PLAIN_ACTION};
const Command command_stop = {"stop", "INSTANCE", "Stop an instance", PLAIN_ACTION};
const Command command_reboot = {"reboot", "INSTANCE", "Reboot an instance", PLAIN_ACTION};

static cJSON *action_named(const char *name)
{
    return json_new_object("name", json_new_string(name), NULL);
}

/* Takes `action`. */
static int act(Cli *cli, cJSON *action, GError **error)
{
    g_autoptr(cJSON) intent = json_new_object("target", json_new_string(cli_argument(cli, 0)), "action", action, NULL);
    g_autoptr(Plan) plan = review_plan(cli, intent, error);
    return plan ? execute_plan(cli, plan, error) : EXIT_FAILURE;
}

static int run_plain(Cli *cli, GError **error)
{
    return act(cli, action_named(cli->command->name), error);
}

static int run_with_ids(Cli *cli, GError **error)
{
    cJSON *action = action_named(cli->command->name);
    cJSON *ids = json_set(action, "ids", cJSON_CreateArray());
    for (guint i = 1; cli_argument(cli, i); i++)
        if (!json_find(ids, "", cli_argument(cli, i)))
            json_append(ids, json_new_string(cli_argument(cli, i)));
    return act(cli, action, error);
}

static int run_grow_volumes(Cli *cli, GError **error)
{
    cJSON *size = field_parse(field_child(spec_root(SPEC_VOLUME), "size"), cli_argument(cli, 2), error);
    if (!size) {
        g_prefix_error(error, "SIZE: ");
        return EXIT_FAILURE;
    }
    cJSON *action = action_named("grow-node-volumes");
    json_set(action, "group", json_new_string(cli_argument(cli, 1)));
    json_set(action, "size", size);
    return act(cli, action, error);
}
