/* The record of every apply: who, when, where, the plan and each call's outcome. It holds no secrets. */
#pragma once

#include "base/json.h"

/* The applies in `account` and `region` (NULL for any), newest first. The caller frees it. Each is {"id", "started",
 * "ended", "user", "arn", "account", "region", "outcome", "plan": the public form, "calls": [{"operation", "label",
 * "state", "message", "ids"}]}. An outcome is "done", "failed", "unknown", "running" or "interrupted". */
cJSON *journal_history(const char *account, const char *region, GError **error);

/* Those that stopped part way and that no later apply has finished, each with "leaves": what is unfinished, in words.
 * Planning its "plan" again, as an intent, gives the rest of the work. The caller frees it. */
cJSON *journal_unfinished(const char *account, const char *region, GError **error);

/* Stops offering to finish that apply. */
bool journal_dismiss(const char *id, GError **error);
