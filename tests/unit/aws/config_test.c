#include "fake_aws.h"
#include "unit.h"

static const char files[] = "[default]\nregion = replaced\n"
                            "[profile default]\nregion = us-east-2\n"
                            "[profile \"a b\"]\nregion = eu-west-1\n"
                            "[profile commented]\nregion = us-east-1 # main\n"
                            "[profile bare]\n[profile c d]\n[ profile e ]\n[f]\n[sso-session g]\n";

TEST(aws_config_takes_an_option_then_a_variable_then_the_profile)
{
    const struct {
        AwsOptions options;
        const char *first, *second, *profile, *region;
    } cases[] = {
        {{0}, "AWS_PROFILE=", NULL, "default", "us-east-2"},
        {{0}, "AWS_DEFAULT_PROFILE=a b", NULL, "a b", "eu-west-1"},
        {{0}, "AWS_DEFAULT_PROFILE=a b", "AWS_PROFILE=default", "default", "us-east-2"},
        {{"a b"}, "AWS_PROFILE=default", "AWS_DEFAULT_REGION=sa-east-1", "a b", "sa-east-1"},
        {{0}, "AWS_REGION=ca-west-1", "AWS_DEFAULT_REGION=sa-east-1", "default", "ca-west-1"},
        {{.region = "cn-north-1"}, "AWS_REGION=ca-west-1", NULL, "default", "cn-north-1"},
        {{.demo = true}, "AWS_REGION=ca-west-1", "AWS_PROFILE=missing", "demo", "us-east-1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(FakeAws) fake = fake_aws_new(cases[i].options, files, cases[i].first, cases[i].second);
        assert_string_equal(aws_client_profile(fake->client), cases[i].profile);
        assert_string_equal(aws_client_region(fake->client), cases[i].region);
    }
}

TEST(aws_config_says_what_is_missing_or_wrong)
{
    const char *cases[][2] = {
        {"AWS_PROFILE=bar", "the nearest is \"bare\""},
        {"AWS_PROFILE=bare", "no region is set"},
        {"AWS_PROFILE=commented", "a comment needs a line of its own"},
        {"AWS_REGION=us-east-1\r\nX-Other: 1", "not the name of a region"},
        {"AWS_SHARED_CREDENTIALS_FILE=$HOME", "Is a directory"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(FakeAws) fake = fake_aws_new((AwsOptions){0}, files, cases[i][0]);
        assert_fails(fake, AWS_ERROR_CONFIG, cases[i][1]);
    }
}

TEST(aws_config_lists_the_profiles_of_both_files)
{
    g_free(unit_file("more keys", "[bare]\n[z]\n"));
    g_autoptr(FakeAws) fake = fake_aws_new((AwsOptions){0}, files, "AWS_SHARED_CREDENTIALS_FILE=~/more keys");
    g_auto(GStrv) names = aws_profile_names(NULL);
    g_autofree char *joined = g_strjoinv(",", names);
    assert_string_equal(joined, "a b,bare,commented,default,z");
}
