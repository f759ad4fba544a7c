#include "aws/refusal.h"

#include "aws/error.h"
#include "base/text.h"

#include <string.h>

enum { SKEW = 1 << 0, EXPIRY = 1 << 1 };

typedef struct {
    const char *code; /* a glob */
    AwsError kind;
    unsigned causes;
    const char *message; /* a glob, where the code alone does not tell */
} Meaning;

static const Meaning meanings[] = {
    {"*Throttl*", AWS_ERROR_THROTTLED},
    {"RequestLimitExceeded", AWS_ERROR_THROTTLED},
    {"TooManyRequestsException", AWS_ERROR_THROTTLED},
    {"LimitExceededException", AWS_ERROR_THROTTLED},
    {"SlowDown", AWS_ERROR_THROTTLED},
    {"AccessDenied*", AWS_ERROR_DENIED},
    {"UnauthorizedOperation", AWS_ERROR_DENIED},
    {"*.NotFound", AWS_ERROR_NOT_FOUND},
    {"*ID.Malformed", AWS_ERROR_NOT_FOUND},
    {"NoSuch*", AWS_ERROR_NOT_FOUND},
    {"ResourceNotFoundException", AWS_ERROR_NOT_FOUND},
    {"InvalidRequestException", AWS_ERROR_NOT_FOUND, .message = "Cluster id * is not valid*"},
    {"InvalidRequestException", AWS_ERROR_NOT_FOUND, .message = "Step id * is not valid*"},
    {"ExpiredToken*", AWS_ERROR_CREDENTIALS, EXPIRY},
    {"RequestExpired", AWS_ERROR_CREDENTIALS, EXPIRY | SKEW},
    {"AuthFailure", AWS_ERROR_CREDENTIALS, SKEW},
    {"InvalidSignatureException", AWS_ERROR_CREDENTIALS, SKEW},
    {"SignatureDoesNotMatch", AWS_ERROR_CREDENTIALS, SKEW},
    {"RequestTimeTooSkewed", AWS_ERROR_CREDENTIALS, SKEW},
    {"RequestInTheFuture", AWS_ERROR_CREDENTIALS, SKEW},
    {"InvalidClientTokenId", AWS_ERROR_CREDENTIALS},
    {"UnrecognizedClientException", AWS_ERROR_CREDENTIALS},
    {"InvalidAccessKeyId", AWS_ERROR_CREDENTIALS},
    {"InvalidToken", AWS_ERROR_CREDENTIALS},
    {"Internal*", AWS_ERROR_NO_REPLY},
    {"RequestTimeout*", AWS_ERROR_NO_REPLY},
    /* EC2 says that it has no capacity with a status of 500, though nothing has happened. */
    {"Insufficient*Capacity", AWS_ERROR_REJECTED},
};

static const Meaning *meaning_of(const char *code, const char *message)
{
    for (const Meaning *meaning = meanings; code && meaning < meanings + G_N_ELEMENTS(meanings); meaning++)
        if (g_pattern_match_simple(meaning->code, code) &&
            (!meaning->message || g_pattern_match_simple(meaning->message, message)))
            return meaning;
    return NULL;
}

static char *printable_message(const cJSON *details)
{
    char *message = text_printable(json_text(details, "Message"));
    /* A complaint about a signature goes on to quote the request, session token and all. */
    char *quotation = strstr(message, "The Canonical String");
    if (quotation)
        *quotation = '\0';
    return g_strstrip(message);
}

GError *refusal_error(const AwsOperation *operation, int status, const cJSON *details)
{
    g_autofree char *code = text_printable(json_text(details, "Code"));
    g_autofree char *message = printable_message(details);
    g_autofree char *request_id = text_printable(json_text(details, "RequestId"));
    g_autofree char *action = aws_operation_iam_action(operation);
    const Meaning *meaning = meaning_of(code, message);
    AwsError kind = status >= 500 ? AWS_ERROR_NO_REPLY : AWS_ERROR_REJECTED;
    if (meaning)
        kind = meaning->kind;

    g_autoptr(GString) text = g_string_new(NULL);
    if (kind == AWS_ERROR_DENIED && action)
        g_string_printf(text, "%s is not allowed: %s", action, code);
    else
        g_string_printf(text, "%s: %s", operation->name, code);
    if (*message)
        g_string_append_printf(text, ": %s", message);
    if (*request_id)
        g_string_append_printf(text, " (request id %s)", request_id);
    return aws_error_new(kind, code, "%s", text->str);
}

static bool has_cause(const GError *error, unsigned cause)
{
    const Meaning *meaning = meaning_of(aws_error_code(error), "");
    return meaning && meaning->causes & cause;
}

bool refusal_may_be_skew(const GError *error)
{
    return has_cause(error, SKEW);
}

bool refusal_is_expiry(const GError *error)
{
    return has_cause(error, EXPIRY);
}
