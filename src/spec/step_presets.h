/* The usual kinds of step, as starting points for the step form. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *label, *help;
    const char *step; /* JSON: an entry of `step` */
} StepPreset;

/* Ends with a row that has no label. */
extern const StepPreset step_presets[];

/* An entry of `step` that runs an item of a steps fact again. The caller frees it. */
cJSON *step_to_edit(const cJSON *live_step);

/* The command that a step runs, on one line. The caller frees it. */
char *step_command(const cJSON *step);
