/* The record of every apply: who, when, where, the plan and each call's outcome. It holds no secrets. */
#pragma once

#include "base/json.h"

/* The applies in `account` and `region` (NULL for any), newest first. The caller frees it. Each is {"id", "started",
 * "ended", "user", "arn", "account", "region", "outcome", "plan": the public form, "calls": [{"operation", "label",
 * "state", "message", "ids"}]}. An outcome is "done", "failed", "unknown", "running" or "interrupted". */
cJSON *journal_history(const char *account, const char *region, GError **error);

/* Those that stopped part way and that no later apply has finished, each with "leaves": what is unfinished, in words.
 * Planning its "plan" again, as an intent, gives the rest of the work, unless "can_resume" is false: a launch that
 * is planned again is another launch. The caller frees it. */
cJSON *journal_unfinished(const char *account, const char *region, GError **error);

/* Stops offering to finish that apply. */
bool journal_dismiss(const char *id, GError **error);

/* Stops offering the applies whose work a `later` one has finished. That is a record, or for a plan that was not run,
 * just its "outcome" and "plan". */
void journal_settle(const cJSON *later);

/* Whether an apply to `target` stopped an instance and never started it again. */
bool journal_left_stopped(const char *target);

/* The applies to `target` (NULL for launches) that were active in the last `seconds`. The caller frees it. */
cJSON *journal_recent(const char *target, int seconds, GError **error);

/* Writing. Beside what is shown above, a record's calls have "sent" (a time), "accepted", "restores" and "leaves". */

/* A record with no calls. It counts as running while the lock named by its "id" is held. The caller frees it. */
cJSON *journal_record_new(void);
/* Replaces the record on disk, and returns once it is flushed. */
bool journal_write(const cJSON *record, GError **error);
/* What the apply would leave behind if it went no further, in words, or NULL. Borrowed from `record`. */
const char *journal_leaves(const cJSON *record);
