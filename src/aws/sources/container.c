/* The role of an ECS task or an EKS pod, from its agent. */
#include "aws/sources/sources.h"

#include "aws/endpoint.h"
#include "aws/wipe.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <string.h>

#define RELATIVE_URI "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"
#define FULL_URI "AWS_CONTAINER_CREDENTIALS_FULL_URI"
#define ECS_AGENT "169.254.170.2"

enum { TIMEOUT_MS = 2000, ATTEMPTS = 3 };

static bool is_configured(G_GNUC_UNUSED const Lookup *lookup)
{
    return profiles_variable(RELATIVE_URI) || profiles_variable(FULL_URI);
}

static bool is_on_this_host(const char *host)
{
    return text_is_any(host, "localhost", "::1", ECS_AGENT, "169.254.170.23", "fd00:ec2::23") ||
           (g_hostname_is_ip_address(host) && g_str_has_prefix(host, "127."));
}

static bool aim(HttpRequest *request, GError **error)
{
    g_autoptr(GUri) uri = endpoint_parse(request->url, error);
    if (!uri)
        return false;
    request->direct = is_on_this_host(g_uri_get_host(uri));
    if (request->direct || (!profiles_variable(RELATIVE_URI) && g_str_equal(g_uri_get_scheme(uri), "https")))
        return true;
    return error_set(error, "%s is neither this host nor reached by https", g_uri_get_host(uri));
}

/* Leaves `header` NULL when there is no token. */
static bool read_authorization(char **header, GError **error)
{
    const char *path = profiles_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    g_autoptr(WipedText) token =
        path ? file_read_text(path, error) : g_strdup(profiles_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN"));
    if (!token)
        return !path;
    if (strpbrk(g_strstrip(token), "\r\n"))
        return error_set(error, "the authorization token holds a line break");
    *header = g_strconcat("Authorization: ", token, NULL);
    return true;
}

static void fetch(Lookup *lookup)
{
    const char *relative = profiles_variable(RELATIVE_URI);
    lookup_describe(lookup, g_strdup("the container's agent"),
                    g_strdup_printf("check %s and the container's role", relative ? RELATIVE_URI : FULL_URI));
    g_autofree char *url =
        relative ? g_strconcat("http://" ECS_AGENT, relative, NULL) : g_strdup(profiles_variable(FULL_URI));
    HttpRequest request = {.method = "GET", .url = url, .timeout_ms = TIMEOUT_MS};
    g_autoptr(WipedText) authorization = NULL;
    g_autoptr(GError) error = NULL;
    if (!aim(&request, &error) || !read_authorization(&authorization, &error)) {
        lookup_fail(lookup, "%s", error->message);
        return;
    }
    const char *headers[] = {authorization, NULL};
    request.headers = headers;
    lookup_wait_for(lookup, g_strdup("the container's agent"));
    lookup_fetch(lookup, &request, ATTEMPTS, sources_deliver_reply);
}

const Source source_container = {is_configured, fetch};
