/* The ways in which a call to AWS fails. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define AWS_ERROR (aws_error_quark())
GQuark aws_error_quark(void);

typedef enum {
    AWS_ERROR_REJECTED,        /* AWS refused it, with no effect */
    AWS_ERROR_DENIED,          /* the message names the IAM action */
    AWS_ERROR_NOT_FOUND,       /* no such cluster, instance, volume or object */
    AWS_ERROR_THROTTLED,       /* still, after every retry; no effect */
    AWS_ERROR_NOT_SENT,        /* no connection was made, so there was no effect */
    AWS_ERROR_NO_REPLY,        /* a read met a timeout, a reset, a 5xx or a reply that is not AWS's */
    AWS_ERROR_OUTCOME_UNKNOWN, /* a write met one of those, and may have taken effect */
    AWS_ERROR_READ_ONLY,       /* a write in read-only mode; nothing was sent */
    AWS_ERROR_CREDENTIALS,     /* none, broken or expired; the message says how to mend it */
    AWS_ERROR_CONFIG,          /* a missing profile or region, or a fault in the shared files */
} AwsError;

/* AWS's own code, such as "InsufficientInstanceCapacity", or NULL. Borrowed from `error`, which may be of any domain.
 */
const char *aws_error_code(const GError *error);

/* An error that carries AWS's own `code`, which may be NULL. */
GError *aws_error_new(AwsError kind, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets `error` and returns false. */
bool aws_error_set(GError **error, AwsError kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
