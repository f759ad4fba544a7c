/* The least IAM policy that allows the calls of the operation table. */
#pragma once

#include "base/json.h"

/* The caller frees it. */
cJSON *aws_policy_new(bool with_writes);
