#include "aws/error.h"
#include "aws/reply.h"
#include "unit.h"

#include <string.h>

#define EC2_ERROR(code)                                                                                                \
    "<Response><Errors><Error><Code>" code "</Code></Error></Errors><RequestID>7</RequestID></Response>"

static GError *error_of(const char *operation, int status, const char *body)
{
    g_autoptr(GHashTable) headers = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(headers, "x-amzn-requestid", "42");
    g_autoptr(Reply) reply = reply_new(aws_operation_find(operation), false, status, headers);
    g_autofree char *quoted = g_strdelimit(g_strdup(body), "'", '"');
    reply_feed(reply, quoted, strlen(quoted));
    GError *error = NULL;
    assert_null(reply_finish(reply, NULL, &error));
    return error;
}

TEST(aws_reply_tells_the_kinds_of_failure_apart)
{
    const struct {
        const char *operation;
        int status;
        const char *body;
        AwsError kind;
        const char *says;
    } cases[] = {
        {"ListClusters", 200, "<html>Sign in</html>", AWS_ERROR_NO_REPLY, "not a whole JSON object"},
        {"ListClusters", 200, "{'Clusters': [", AWS_ERROR_NO_REPLY, "not a whole JSON object"},
        {"ListClusters", 200, "", AWS_ERROR_NO_REPLY, "has no Clusters"},
        {"ListClusters", 200, "{'Clusters': 'none'}", AWS_ERROR_NO_REPLY, "has no Clusters"},
        {"DescribeCluster", 200, "{'status': 'ok'}", AWS_ERROR_NO_REPLY, "has no Cluster"},
        {"DescribeVolumes", 200, "<html><body/></html>", AWS_ERROR_NO_REPLY, "another kind of document"},
        {"DescribeVolumes", 200, "<DescribeVolumesResponse><volumeSet>", AWS_ERROR_NO_REPLY, "cut short"},
        {"DescribeVolumes", 200, "", AWS_ERROR_NO_REPLY, "cut short"},
        {"ListClusters", 403, "<html>Blocked</html>", AWS_ERROR_NO_REPLY, "HTTP status 403"},
        {"ListClusters", 429, "slow down", AWS_ERROR_THROTTLED, "TooManyRequests"},
        {"ListClusters", 400, "{'__type': 'a.b#AccessDeniedException:c', 'message': 'No.'}", AWS_ERROR_DENIED,
         "elasticmapreduce:ListClusters is not allowed: AccessDeniedException: No. (request id 42)"},
        {"ListObjectsV2", 403, "<Error><Code>AccessDenied</Code></Error>", AWS_ERROR_DENIED, "s3:ListBucket"},
        {"GetObject", 404, "<Error><Code>NoSuchKey</Code></Error>", AWS_ERROR_NOT_FOUND, "NoSuchKey"},
        {"DescribeCluster", 400, "{'__type': 'InvalidRequestException', 'Message': 'Cluster id j-1 is not valid.'}",
         AWS_ERROR_NOT_FOUND, "j-1"},
        {"DescribeCluster", 400, "{'__type': 'InvalidRequestException', 'Message': 'a\\u001b[2Jb'}", AWS_ERROR_REJECTED,
         "a?[2Jb"},
        {"ListClusters", 403, "<ErrorResponse><Error><Code>InvalidClientTokenId</Code></Error></ErrorResponse>",
         AWS_ERROR_CREDENTIALS, "InvalidClientTokenId"},
        {"DescribeVolumes", 503, EC2_ERROR("RequestLimitExceeded"), AWS_ERROR_THROTTLED, "(request id 7)"},
        {"DescribeVolumes", 400, EC2_ERROR("InvalidVolume.NotFound"), AWS_ERROR_NOT_FOUND, "DescribeVolumes"},
        {"StartInstances", 500, EC2_ERROR("InsufficientInstanceCapacity"), AWS_ERROR_REJECTED, "Capacity"},
        {"StartInstances", 503, EC2_ERROR("Unavailable"), AWS_ERROR_NO_REPLY, "Unavailable"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = error_of(cases[i].operation, cases[i].status, cases[i].body);
        assert_contains(error->message, cases[i].says);
        assert_int_equal(error->code, cases[i].kind);
    }
}

TEST(aws_reply_keeps_the_code_in_a_copy_of_its_error)
{
    g_autoptr(GError) error = error_of("ModifyVolume", 412, EC2_ERROR("DryRunOperation"));
    g_autoptr(GError) copy = g_error_copy(error);
    assert_string_equal(aws_error_code(copy), "DryRunOperation");
}

TEST(aws_reply_leaves_out_the_request_that_a_signature_error_quotes)
{
    g_autoptr(GError) error = error_of(
        "ListClusters", 400,
        "{'__type': 'InvalidSignatureException', 'message': 'No match.\\n\\nThe Canonical String was token:xyz'}");
    assert_string_equal(error->message, "ListClusters: InvalidSignatureException: No match. (request id 42)");
}

TEST(aws_reply_refuses_an_oversized_body)
{
    g_autofree char *spaces = g_strnfill(9 << 20, ' ');
    g_autoptr(GError) error = error_of("ListClusters", 200, spaces);
    assert_contains(error->message, "limit of 8 MiB");
}
