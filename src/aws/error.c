#include "aws/error.h"

typedef struct {
    char *code;
} AwsErrorPrivate;

static void aws_error_private_init(AwsErrorPrivate *detail)
{
    detail->code = NULL;
}

static void aws_error_private_copy(const AwsErrorPrivate *from, AwsErrorPrivate *to)
{
    to->code = g_strdup(from->code);
}

static void aws_error_private_clear(AwsErrorPrivate *detail)
{
    g_free(detail->code);
}

G_DEFINE_EXTENDED_ERROR(AwsError, aws_error)

const char *aws_error_code(const GError *error)
{
    return error && error->domain == AWS_ERROR ? aws_error_get_private(error)->code : NULL;
}

GError *aws_error_new(AwsError kind, const char *code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    GError *error = g_error_new_valist(AWS_ERROR, kind, format, args);
    va_end(args);
    aws_error_get_private(error)->code = g_strdup(code);
    return error;
}

bool aws_error_set(GError **error, AwsError kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(AWS_ERROR, kind, format, args));
    va_end(args);
    return false;
}
