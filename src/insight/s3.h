/* Places in S3, which are written s3://BUCKET/KEY. The caller frees what these return. */
#pragma once

#include "aws/client.h"

/* `path` within the folder `uri`, whose scheme may be s3, s3n or s3a. */
char *s3_join(const char *uri, const char *path);

/* {"Bucket": its bucket, `member`: its key}. */
cJSON *s3_params(const char *uri, const char *member);

/* Why `uri` could not be read, and what to do about it, with the code of `error`. */
GError *s3_explain(const GError *error, const char *uri);
