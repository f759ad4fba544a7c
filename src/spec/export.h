/* The part of a live spec that an operator could have written. */
#pragma once

#include "spec/field.h"

/* A block, or an entry of the list `field`, less what is status, hidden or unknown. The caller frees it. */
cJSON *export_block(const Field *field, const cJSON *block);
