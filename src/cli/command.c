#include "cli/command.h"

/* clang-format off */
const Command *const commands[] = {
    &command_list,
    &command_logs,
    &command_export,
    &command_cost,
    &command_attention,
    &command_plan,
    &command_apply,
    &command_terminate,
    &command_cancel_step,
    &command_end_nodes,
    &command_grow_volumes,
    &command_start,
    &command_stop,
    &command_reboot,
    &command_history,
    &command_resume,
    &command_migrate,
    &command_doctor,
    &command_iam_policy,
    &command_schema,
    &command_completion,
    &command_man,
    &command_help,
    NULL,
};
/* clang-format on */

const Command *command_find(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return *command;
    return NULL;
}

char *command_usage(const Command *command)
{
    return g_strjoin(" ", command->name, command->arguments, NULL);
}
