/* Words for a POSIX shell, safe to show on a terminal. The caller frees what these return. */
#pragma once

#include "base/json.h"

/* `text` as one word. */
char *shell_text(const char *text);

/* `json` as one word, in which each shell_variable is expanded. */
char *shell_json(const cJSON *json);
/* A JSON string that the shell fills in. It stops the command if the variable is not set. */
cJSON *shell_variable(const char *name);

/* A command line. */
char *shell_command(const char *const *argv);
