/* Ways out to other tools: an export, an editor, a shell on a machine. */
#pragma once

#include "ui/view.h"

extern const Action outside_actions[];

/* `machine` is as in export/connect.h. `cluster` is the live spec of the cluster that it is or is in, or NULL. */
void connect_open(View *asker, const cJSON *machine, const cJSON *cluster);
/* Opens the view's target, as it is staged, in the operator's editor, and then its review. */
void json_editor_open(View *asker);
