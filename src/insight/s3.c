#include "insight/s3.h"

#include <string.h>

#include "base/text.h"

static const char *after_scheme(const char *uri)
{
    const char *mark = strstr(uri, "://");
    return mark ? mark + strlen("://") : uri;
}

char *s3_join(const char *uri, const char *path)
{
    return g_strconcat("s3://", after_scheme(uri), g_str_has_suffix(uri, "/") ? "" : "/", path, NULL);
}

cJSON *s3_params(const char *uri, const char *member)
{
    g_auto(GStrv) parts = g_strsplit(after_scheme(uri), "/", 2);
    return json_new_object("Bucket", json_new_string(parts[0]), member, json_new_string(parts[0] ? parts[1] : NULL),
                           NULL);
}

GError *s3_explain(const GError *error, const char *uri)
{
    const char *code = aws_error_code(error);
    if (g_error_matches(error, AWS_ERROR, AWS_ERROR_DENIED))
        return aws_error_new(AWS_ERROR_DENIED, code,
                             "S3 refused to give %s. Logs need s3:GetObject and s3:ListBucket, and kms:Decrypt if the "
                             "bucket has a KMS key; without s3:ListBucket, one that is not there yet is refused too.",
                             uri);
    if (text_equal(code, "NoSuchBucket"))
        return aws_error_new(AWS_ERROR_REJECTED, code,
                             "The bucket of %s does not exist. EMR cannot save logs there: look on the master node, "
                             "under /mnt/var/log, and give the next cluster another log_uri.",
                             uri);
    /* The client has followed the bucket wherever S3 named its region. */
    if (text_is_any(code, "PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException"))
        return aws_error_new(AWS_ERROR_REJECTED, code,
                             "%s is in another region, which S3 did not lead to (%s). Fetch it with `aws s3 cp "
                             "--region` and the bucket's region.",
                             uri, code);
    return g_error_copy(error);
}
