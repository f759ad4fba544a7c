#include "aws/client_private.h"
#include "aws/endpoint.h"
#include "fake_aws.h"
#include "unit.h"

#define FIPS "AWS_USE_FIPS_ENDPOINT=true"
#define DUAL "AWS_USE_DUALSTACK_ENDPOINT=TRUE"

typedef struct {
    const AwsService *service;
    const char *region;
    const char *url; /* or part of the error */
    const char *first, *second;
    const char *bucket;
} Case;

static void check(const Case *cases, size_t count, const char *config)
{
    for (const Case *it = cases; it < cases + count; it++) {
        g_autoptr(FakeAws) fake = fake_aws_new((AwsOptions){.region = it->region}, config, it->first, it->second);
        g_autoptr(GError) error = NULL;
        const char *region = endpoint_region(it->service, it->region);
        g_autofree char *url = endpoint_url(fake->client->config, it->service, region, it->bucket, &error);
        if (url)
            assert_string_equal(url, it->url);
        else
            assert_contains(error->message, it->url);
    }
}

TEST(aws_endpoint_knows_partitions_fips_and_dual_stack)
{
    const Case cases[] = {
        {&aws_emr, "us-east-1", "https://elasticmapreduce.us-east-1.amazonaws.com"},
        {&aws_ec2, "cn-north-1", "https://ec2.cn-north-1.amazonaws.com.cn"},
        {&aws_sts, "eusc-de-east-1", "https://sts.eusc-de-east-1.amazonaws.eu"},
        {&aws_emr, "us-west-2", "https://elasticmapreduce-fips.us-west-2.amazonaws.com", FIPS},
        {&aws_emr, "us-gov-west-1", "https://elasticmapreduce.us-gov-west-1.amazonaws.com", FIPS},
        {&aws_ec2, "us-east-1", "https://ec2-fips.us-east-1.api.aws", FIPS, DUAL},
        {&aws_cloudwatch, "cn-north-1", "https://monitoring.cn-north-1.api.amazonwebservices.com.cn", DUAL},
        {&aws_pricing, "eu-west-3", "https://api.pricing.eu-central-1.amazonaws.com"},
        {&aws_pricing, "us-gov-west-1", "no price list in us-gov-west-1"},
        {&aws_s3, "us-east-2", "https://logs.s3-fips.dualstack.us-east-2.amazonaws.com", FIPS, DUAL, "logs"},
        {&aws_s3, "us-east-2", "https://s3.us-east-2.amazonaws.com/a.b%2F%40c", .bucket = "a.b/@c"},
    };
    check(cases, G_N_ELEMENTS(cases), "");
}

TEST(aws_endpoint_takes_overrides_in_the_order_of_the_aws_cli)
{
    const Case cases[] = {
        {&aws_emr, "r", "http://service", "AWS_ENDPOINT_URL=http://all", "AWS_ENDPOINT_URL_EMR=http://service/"},
        {&aws_emr, "r", "http://all", "AWS_ENDPOINT_URL=http://all", "AWS_ENDPOINT_URL_EMR="},
        {&aws_emr, "r", "http://section", FIPS},
        {&aws_s3, "r", "http://profile/base/logs", .bucket = "logs"},
        {&aws_emr, "r", "https://elasticmapreduce.r.amazonaws.com", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true"},
        {&aws_emr, "r", "is not a URL", "AWS_ENDPOINT_URL=localhost:4566"},
        {&aws_emr, "r", "is not a URL", "AWS_ENDPOINT_URL=file:///etc"},
        {&aws_emr, "r", "is not a URL", "AWS_ENDPOINT_URL=http://a/\r\nX-Other: 1"},
    };
    check(cases, G_N_ELEMENTS(cases),
          "[default]\nendpoint_url = http://profile/base\nservices = s\n"
          "[services s]\nemr =\n  endpoint_url = http://section\n");
}
