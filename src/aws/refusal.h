/* What AWS's error codes mean to us. */
#pragma once

#include "aws/operation.h"

/* `details` has Code, and may have Message and RequestId. The caller frees the error. */
GError *refusal_error(const AwsOperation *operation, int status, const cJSON *details);

/* Whether a wrong clock can cause `error`. */
bool refusal_may_be_skew(const GError *error);

/* Whether newer credentials from the same source would mend `error`. */
bool refusal_is_expiry(const GError *error);
