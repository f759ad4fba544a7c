/* Keys written in ~/.aws/credentials or ~/.aws/config. */
#include "aws/sources/sources.h"

#include "base/text.h"

typedef const char *(*Getter)(const Profiles *profiles, const char *profile, const char *key);

static void deliver(Lookup *lookup, Getter get, const char *file)
{
    const Profiles *profiles = lookup->profiles;
    const char *profile = lookup->profile;
    g_autofree char *word = text_shell_word(profile);
    lookup_describe(lookup, g_strdup_printf("the profile \"%s\" in the %s file", profile, file),
                    g_strdup_printf("renew its keys, as with `aws configure --profile %s`", word));
    const char *token = get(profiles, profile, "aws_security_token");
    g_autoptr(GError) error = NULL;
    Credentials *credentials =
        credentials_new(get(profiles, profile, "aws_access_key_id"), get(profiles, profile, "aws_secret_access_key"),
                        token ? token : get(profiles, profile, "aws_session_token"), 0, &error);
    lookup_deliver(lookup, credentials, &error);
}

static bool is_in_credentials_file(const Lookup *lookup)
{
    return profiles_get_credential(lookup->profiles, lookup->profile, "aws_access_key_id") != NULL;
}

static void fetch_from_credentials_file(Lookup *lookup)
{
    deliver(lookup, profiles_get_credential, "credentials");
}

static bool is_in_config_file(const Lookup *lookup)
{
    return lookup_get(lookup, "aws_access_key_id") != NULL;
}

static void fetch_from_config_file(Lookup *lookup)
{
    deliver(lookup, profiles_get, "config");
}

const Source source_credentials_file = {is_in_credentials_file, fetch_from_credentials_file};
const Source source_config_file = {is_in_config_file, fetch_from_config_file};
