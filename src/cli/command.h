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

/* In the order of the help. ROW(x) stands for the `command_x` that is defined beside its function. */
/* clang-format off */
#define EACH_COMMAND(ROW) \
    ROW(list) \
    ROW(logs) \
    ROW(export) \
    ROW(cost) \
    ROW(attention) \
    ROW(plan) \
    ROW(apply) \
    ROW(terminate) \
    ROW(cancel_step) \
    ROW(end_nodes) \
    ROW(grow_volumes) \
    ROW(start) \
    ROW(stop) \
    ROW(reboot) \
    ROW(history) \
    ROW(resume) \
    ROW(migrate) \
    ROW(doctor) \
    ROW(iam_policy) \
    ROW(schema) \
    ROW(completion) \
    ROW(man) \
    ROW(help)
/* clang-format on */

#define COMMAND_DECLARE(name) extern const Command command_##name;
EACH_COMMAND(COMMAND_DECLARE)

/* Ends with NULL. */
extern const Command *const commands[];

/* NULL when there is none. */
const Command *command_find(const char *name);
/* "export ID". The caller frees it. */
char *command_usage(const Command *command);
