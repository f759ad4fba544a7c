/* Telling, from what AWS shows, how far a call has got. `new_ids` is a JSON array of the ids that the call made. */
#pragma once

#include "planner/plan.h"

typedef enum {
    PROGRESS_UNSEEN,  /* no sign of it: the read is stale, or the call never arrived */
    PROGRESS_WORKING, /* it arrived */
    PROGRESS_DONE,
    PROGRESS_FAILED,
} Progress;

/* Reads the reply of an accepted call and appends to `new_ids`. False when a success reply holds a failure. */
bool call_read_reply(const Call *call, const cJSON *reply, cJSON *new_ids, GError **error);

/* Judges `watched`, a fresh read of the call's fact. Where no reply gave `new_ids`, they are found and appended.
 * `words` gets what to show ("RESIZING, 3 of 5 nodes"), or NULL; the caller frees it. */
Progress call_progress(const Call *call, const cJSON *watched, cJSON *new_ids, char **words);

/* For a call that `awaits`: judges a fresh read of its fact. It may be sent once this is PROGRESS_DONE. */
Progress call_readiness(const Call *call, const cJSON *watched, char **words);

/* False for a call whose effect no read shows, such as a reboot: it is done once it is accepted. */
bool call_is_visible(const Call *call);
