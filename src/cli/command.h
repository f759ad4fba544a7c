/* The command table. It also yields --help, the man page and the shells' completion. */
#pragma once

#include "cli/flags.h"

typedef struct Cli Cli;

enum { EXIT_CHANGES = 2, ANY_NUMBER = G_MAXINT };

typedef struct {
    const char *name;
    const char *arguments; /* as shown in its usage; may be NULL */
    const char *summary;
    const char *details; /* a paragraph; may be NULL */
    int least, most;     /* arguments */
    FlagSet flags;       /* beside the global ones */
    const char *choices; /* of its first argument, with spaces between */
    bool names_file;     /* its first argument does */
    bool offline;        /* no session is opened for it */
    bool writes;         /* so it is refused at once in read-only mode */
    /* Returns the exit status. An error is printed by the caller, and makes that 1. */
    int (*run)(Cli *cli, GError **error);
} Command;

/* Ends with NULL. */
extern const Command *const commands[];

/* NULL when there is none. */
const Command *command_find(const char *name);
/* "export ID". The caller frees it. */
char *command_usage(const Command *command);

extern const Command command_list, command_logs, command_export, command_cost, command_attention, command_plan,
    command_apply, command_terminate, command_cancel_step, command_end_nodes, command_grow_volumes, command_start,
    command_stop, command_reboot, command_history, command_resume, command_migrate, command_doctor, command_iam_policy,
    command_schema, command_completion, command_man, command_help;
