#include "cli/command.h"

#define ADDRESS(name) &command_##name,
const Command *const commands[] = {EACH_COMMAND(ADDRESS) NULL};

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
