/* Shows a run on standard error, a line for each change, until it ends or the operator interrupts it. */
#pragma once

#include "apply/run.h"

void progress_follow(const Run *run);

/* A line for each call: what became of it. */
void progress_print_outcomes(const Run *run);
