/* Reads one HTTP reply to an operation, as it comes, into JSON or an error. */
#pragma once

#include "aws/operation.h"

typedef struct Reply Reply;

Reply *reply_new(const AwsOperation *operation, bool brief, int status, GHashTable *headers);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

/* Whether the body is an object's bytes, which are for the caller and not for reply_feed. */
bool reply_is_object(const Reply *reply);

/* False when the rest is not worth reading. */
bool reply_feed(Reply *reply, const char *bytes, gsize length);

/* The decoded reply, which the caller frees, or an AWS_ERROR. `broken` is the transport's error, or NULL. */
cJSON *reply_finish(Reply *reply, const GError *broken, GError **error);

/* After reply_finish: the region in which S3 says the bucket is, or NULL. Borrowed. */
const char *reply_bucket_region(const Reply *reply);
