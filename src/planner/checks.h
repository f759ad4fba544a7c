/* How each kind of call shows its effect. Each function gives a call its check, and sets what it watches. */
#pragma once

#include "planner/planning.h"
#include "planner/progress.h"

struct CallCheck {
    Progress (*judge)(const Call *call, const cJSON *watched, cJSON *new_ids, char **words);
    const char *ids_member; /* of the reply: a new id, or a list of them */
};

/* The target has its desired value at `path`. It may be said for several paths. */
void expect_desired(const Planning *planning, Call *call, const char *path);
/* The group `id` has the desired value of `member`, a part of it. */
void expect_member(Call *call, const char *id, const Part *member);
/* The group or fleet has `values`, which are taken, and has settled. */
void expect_nodes(Call *call, const cJSON *live_nodes, cJSON *values);
void expect_reconfigured(Call *call, const cJSON *live_group);
/* A group like `request`, AWS's shape, that `live` lacks is running. */
void expect_new_group(Call *call, const cJSON *live, const cJSON *request);
void expect_new_fleet(Call *call);
void expect_nodes_ended(Call *call, const char *cluster_id, const cJSON *ids);
/* `so_far` ends with this call's steps, after those of the plan's earlier calls. `known` is the steps fact, or NULL. */
void expect_new_steps(Call *call, const char *cluster_id, const cJSON *known, const cJSON *so_far);
void expect_cancelled(Call *call, const char *cluster_id);
void expect_launched(Call *call, const char *name, const char *launch_id);
void expect_terminated(Call *call);
void expect_state(Call *call, const char *instance_id, const char *state);
void expect_modified(Call *call, const cJSON *live_volume);

/* For the files that implement these. */

/* Takes `expect`, and `watch` unless that is NULL, which keeps the target. */
void call_expect(Call *call, const CallCheck *check, cJSON *expect, char *watch);
/* Sets `words`, and returns `progress`. */
Progress progress_say(Progress progress, char **words, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Whether `seen` shows the value `sent`, where AWS may mask the secrets in it. */
bool progress_shows(const Field *field, const cJSON *seen, const cJSON *sent);
/* Whether a group or fleet runs at the size that it was asked for. */
Progress nodes_progress(const cJSON *nodes, char **words);
