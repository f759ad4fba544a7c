#include "unit.h"

#include "aws/client.h"
#include "demo/demo.h"

static void keep_reply(cJSON *reply, const GError *error, gpointer data)
{
    *(cJSON **)data = error ? json_new_string(error->message) : json_copy(reply);
}

/* The reply, or an error's message. */
static cJSON *ask(const char *region, const char *operation, const char *params_text)
{
    Transport *transport = demo_transport_new();
    AwsClient *client = aws_client_new(transport, &(AwsOptions){.region = region, .demo = true}, NULL);
    g_autoptr(cJSON) params = unit_json(params_text);
    cJSON *reply = NULL;
    aws_send(client, &(AwsRequest){operation, params, .done = keep_reply, .data = &reply});
    while (!reply)
        g_main_context_iteration(NULL, true);
    aws_client_free(client);
    transport->free(transport);
    return reply;
}

TEST(demo_answers_the_client)
{
    g_autoptr(cJSON) reply = ask(NULL, "DescribeVolumes", "{'VolumeIds': ['vol-01111111111111111']}");
    assert_int_equal(json_int(json_first(json_member(reply, "Volumes")), "Size"), 8);
}

TEST(demo_finds_the_bucket_in_the_hosts_name)
{
    g_autoptr(cJSON) reply = ask(NULL, "ListObjectsV2", "{'Bucket': 'example-logs', 'Prefix': 'emr/j-1GROUPS'}");
    assert_contains(json_text(json_first(json_member(reply, "Contents")), "Key"), "emr/j-1GROUPS000001/");
}

TEST(demo_has_nothing_in_other_regions)
{
    g_autoptr(cJSON) reply = ask("eu-west-1", "ListClusters", "{}");
    assert_json(reply, "{'Clusters': []}");
}

TEST(demo_drops_a_cancelled_exchange)
{
    Transport *transport = demo_transport_new();
    HttpReceiver never = {0};
    gpointer exchange = transport->send(transport, &(HttpRequest){"POST", "https://example.com/"}, &never, NULL);
    assert_non_null(g_main_context_find_source_by_user_data(NULL, exchange));
    transport->cancel(transport, exchange);
    assert_null(g_main_context_find_source_by_user_data(NULL, exchange));
    transport->free(transport);
}
