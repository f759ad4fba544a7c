/* Request parameters, fit for a log. */
#pragma once

#include "base/json.h"

/* Names, numbers, ids and types, with all other text hidden. The caller frees it. */
char *redact_params(const cJSON *params);
