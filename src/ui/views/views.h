/* How to open each screen. */
#pragma once

#include "planner/plan.h"
#include "ui/job.h"
#include "ui/view.h"

/* The bottom of the stack. */
void lists_open(App *app);
/* Closes every other view, and shows the list of that kind. */
void lists_show(App *app, const char *kind);

/* The details of any cluster, instance or volume. */
void resource_open(App *app, const char *id);
void cluster_open(App *app, const char *id);
void details_open(App *app, const char *id);

/* The form for the block, list or map at `path`; for a single field, the form that holds it. `id` may be STAGE_NEW. */
void form_open(App *app, const char *id, const char *path);
/* Stages `intent` first, and takes that back if the operator leaves the form without an edit. */
void form_open_on_trial(App *app, const cJSON *intent, const char *path);
/* Asks what a new entry of the list at `path` needs, then opens its form. */
void entry_add(View *asker, const char *target, const char *path);
/* As that, for an entry that is ready; takes `entry`. */
bool entry_add_this(App *app, const char *target, const char *path, cJSON *entry, GError **error);
void new_cluster_open(View *asker);
void resource_copy(App *app, const char *cluster, const char *path);
/* Reviews an action of planner/plan.h. Takes `details`, its other members, which may be NULL. */
void resource_act(App *app, const char *target, const char *name, cJSON *details);

void review_open_staged(App *app, const char *id);
/* For an intent that is not staged; it is copied. */
void review_open(App *app, const cJSON *intent);
void progress_open(Job *job);

void pending_open(App *app);
/* Opens it if there are drafts or unfinished applies. */
void pending_offer(App *app);
void history_open(View *asker);
void help_open(View *asker);
void command_line_open(View *asker);
/* Text to scroll through and copy. */
void pager_open(App *app, const char *heading, const char *text);
/* As that, and it can be saved too, by default as `file_name`. */
void pager_open_savable(App *app, const char *heading, const char *text, const char *file_name);
/* Writes a new file at a path as people type it, and returns its full path for the caller to free. */
char *text_save_as(const char *typed, const char *text, GError **error);

void clipboard_copy(App *app, const char *text, const char *what);
