/* A role granted for an OpenID Connect token in a file, as on Kubernetes. */
#include "aws/sources/sources.h"

#include "aws/wipe.h"
#include "base/file.h"

static const char *setting(const Lookup *lookup, const char *variable, const char *key)
{
    const char *value = lookup->use_environment ? profiles_variable(variable) : NULL;
    return value ? value : lookup_get(lookup, key);
}

static const char *token_file(const Lookup *lookup)
{
    return setting(lookup, "AWS_WEB_IDENTITY_TOKEN_FILE", "web_identity_token_file");
}

static bool is_configured(const Lookup *lookup)
{
    return token_file(lookup) != NULL;
}

static void fetch(Lookup *lookup)
{
    const char *role = setting(lookup, "AWS_ROLE_ARN", "role_arn");
    lookup_describe(lookup, g_strdup_printf("the web identity token in %s", token_file(lookup)),
                    g_strdup("check that the token is current and that the role trusts its issuer"));
    g_autoptr(GError) error = NULL;
    g_autoptr(WipedText) token = file_read_text(token_file(lookup), &error);
    if (!token || !role) {
        lookup_fail(lookup, "%s", token ? "neither AWS_ROLE_ARN nor role_arn names a role" : error->message);
        return;
    }
    cJSON *params =
        json_new_object("RoleArn", json_new_string(role), "WebIdentityToken", json_new_string(g_strstrip(token)), NULL);
    sources_assume(lookup, "AssumeRoleWithWebIdentity", params,
                   setting(lookup, "AWS_ROLE_SESSION_NAME", "role_session_name"));
}

const Source source_web_identity = {is_configured, fetch};
