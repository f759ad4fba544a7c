/* Form encoding, as EC2 and STS take it. */
#pragma once

#include "aws/shape.h"
#include "base/json.h"

/* Appends "&key=value" for each value in `params`, with a space as %20. A member that `shape` lacks, or that has
 * another type, is an error: nothing is ever left out in silence. */
bool query_append(GString *form, const AwsMember *shape, const cJSON *params, GError **error);
