#include "aws/sigv4.h"

#include "aws/wipe.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <string.h>

typedef unsigned char Digest[SHA256_DIGEST_LENGTH];

static char *hex(const Digest digest)
{
    GString *text = g_string_sized_new(2 * sizeof(Digest));
    for (size_t i = 0; i < sizeof(Digest); i++)
        g_string_append_printf(text, "%02x", digest[i]);
    return g_string_free(text, FALSE);
}

char *sigv4_hash(const char *text)
{
    Digest digest;
    SHA256((const unsigned char *)text, strlen(text), digest);
    return hex(digest);
}

/* Encodes exactly the bytes that SigV4 wants encoded, however they came. */
static char *reencode(const char *text, const char *kept)
{
    g_autofree char *plain = g_uri_unescape_string(text, NULL);
    return g_uri_escape_string(plain ? plain : text, kept, FALSE);
}

static char *canonical_path(const Sigv4Request *request)
{
    if (request->verbatim_path)
        return reencode(request->path, "/");
    /* The prefix stops a leading "//" from being kept, as POSIX would have it. */
    g_autofree char *rooted = g_strconcat("/./", request->path, NULL);
    g_autofree char *normal = g_canonicalize_filename(rooted, NULL);
    bool ends_in_slash = g_str_has_suffix(request->path, "/") && !g_str_equal(normal, "/");
    g_autofree char *path = g_strconcat(normal, ends_in_slash ? "/" : "", NULL);
    return g_uri_escape_string(path, "/", FALSE);
}

static int compare_strings(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *canonical_query(const char *query)
{
    g_auto(GStrv) pairs = g_strsplit(query ? query : "", "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        g_autofree char *name = reencode(parts[0] ? parts[0] : "", NULL);
        g_autofree char *value = reencode(parts[0] && parts[1] ? parts[1] : "", NULL);
        g_free(*pair);
        /* A space sorts before every encoded byte, which orders the pairs by name and then by value. */
        *pair = g_strconcat(name, " ", value, NULL);
    }
    qsort(pairs, g_strv_length(pairs), sizeof *pairs, compare_strings);
    return g_strdelimit(g_strjoinv("&", pairs), " ", '=');
}

static int compare_header_names(gconstpointer a, gconstpointer b)
{
    g_autofree char *first = g_strndup(a, strcspn(a, ":"));
    g_autofree char *second = g_strndup(b, strcspn(b, ":"));
    return g_ascii_strcasecmp(first, second);
}

static void append_trimmed(GString *text, const char *value)
{
    bool started = false;
    for (const char *at = value; *at; at++) {
        if (g_ascii_isspace(*at))
            continue;
        if (started && g_ascii_isspace(at[-1]))
            g_string_append_c(text, ' ');
        g_string_append_c(text, *at);
        started = true;
    }
}

static void append_headers(GString *canonical, GString *names, const char *const *headers)
{
    g_autoptr(GSList) sorted = NULL;
    for (; *headers; headers++)
        sorted = g_slist_append(sorted, (gpointer)*headers);
    sorted = g_slist_sort(sorted, compare_header_names);
    const char *previous = NULL;
    for (GSList *link = sorted; link; link = link->next) {
        const char *header = link->data;
        size_t length = strcspn(header, ":");
        if (previous && compare_header_names(previous, header) == 0) {
            g_string_append_c(canonical, ',');
        } else {
            g_autofree char *name = g_ascii_strdown(header, (gssize)length);
            g_string_append_printf(canonical, "\n%s:", name);
            g_string_append_printf(names, "%s%s", previous ? ";" : "", name);
        }
        append_trimmed(canonical, header + length + 1);
        previous = header;
    }
}

static char *hash_request(const Sigv4Request *request, GString *header_names)
{
    g_autofree char *path = canonical_path(request);
    g_autofree char *query = canonical_query(request->query);
    g_autofree char *body_hash = sigv4_hash(request->body ? request->body : "");
    /* Room for a session token, so that growing leaves no copy of it behind. */
    GString *canonical = g_string_sized_new(8192);
    g_string_append_printf(canonical, "%s\n%s\n%s", request->method, path, query);
    append_headers(canonical, header_names, request->headers);
    g_string_append_printf(canonical, "\n\n%s\n%s", header_names->str, body_hash);
    g_autoptr(WipedText) text = g_string_free(canonical, FALSE);
    return sigv4_hash(text);
}

/* Each of `parts` is signed with the signature of the one before as its key. */
static char *sign_chain(const char *secret, const char *const *parts)
{
    g_autoptr(WipedText) first_key = g_strconcat("AWS4", secret, NULL);
    Digest key, digest;
    HMAC(EVP_sha256(), first_key, (int)strlen(first_key), (const unsigned char *)*parts, strlen(*parts), digest, NULL);
    while (*++parts) {
        memcpy(key, digest, sizeof key);
        HMAC(EVP_sha256(), key, sizeof key, (const unsigned char *)*parts, strlen(*parts), digest, NULL);
    }
    OPENSSL_cleanse(key, sizeof key);
    return hex(digest);
}

char *sigv4_authorization(const Sigv4Request *request, const Credentials *credentials)
{
    g_autoptr(GString) header_names = g_string_new(NULL);
    g_autofree char *hash = hash_request(request, header_names);
    g_autofree char *day = g_strndup(request->time, strlen("YYYYMMDD"));
    g_autofree char *scope = g_strjoin("/", day, request->region, request->service, "aws4_request", NULL);
    g_autofree char *to_sign = g_strjoin("\n", "AWS4-HMAC-SHA256", request->time, scope, hash, NULL);
    const char *parts[] = {day, request->region, request->service, "aws4_request", to_sign, NULL};
    g_autofree char *signature = sign_chain(credentials->secret, parts);
    return g_strdup_printf("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s", credentials->key_id,
                           scope, header_names->str, signature);
}
