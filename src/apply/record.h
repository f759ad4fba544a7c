/* A run in the journal's terms. */
#pragma once

#include "apply/run.h"

/* The record of applying `plan`, with no calls yet. The caller frees it. */
cJSON *record_new(const Session *session, const Plan *plan);

/* Puts `results`, an array of CallResult, in place of the record's calls. */
void record_set_calls(cJSON *record, const Plan *plan, const GPtrArray *results);

/* `text` without the secrets that were typed into `plan`, which AWS may quote in an error. The caller frees it. */
char *record_hide_secrets(const Plan *plan, const char *text);

/* For how many seconds an earlier write that `plan` would repeat may still be hidden by AWS's lag: 0 when there is
 * none, and -1 on an error. */
int record_seconds_in_doubt(const Session *session, const Plan *plan, GError **error);
