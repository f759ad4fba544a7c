#include "aws/secret.h"

#include "base/text.h"

#include <openssl/crypto.h>
#include <string.h>

static void wipe(char *text)
{
    if (text)
        OPENSSL_cleanse(text, strlen(text));
}

void secret_free(gpointer text)
{
    wipe(text);
    g_free(text);
}

static void wipe_strings(cJSON *node)
{
    wipe(cJSON_GetStringValue(node));
    json_each (inner, node)
        wipe_strings(inner);
}

void secret_json_free(cJSON *node)
{
    wipe_strings(node);
    cJSON_Delete(node);
}

static bool is_public(const char *key)
{
    return !g_str_equal(key, "ExternalId") &&
           g_regex_match_simple("(Ids?|Types?|States?|Arn|Attribute|Bucket|Resources)$", key, 0, 0);
}

/* Passwords travel in configurations, arguments and tags, so text is hidden unless it is known to be harmless. */
static void redact(cJSON *node, const char *key)
{
    if (text_is_any(key, "Properties")) {
        json_each (property, node)
            redact(property, "");
    } else if (cJSON_IsString(node) && !is_public(key)) {
        wipe(node->valuestring);
        cJSON_SetValuestring(node, "***");
    } else {
        json_each (inner, node)
            redact(inner, inner->string ? inner->string : key);
    }
}

char *secret_redact(const cJSON *params)
{
    g_autoptr(cJSON) shown = json_copy(params);
    redact(shown, "");
    return json_print_compact(shown);
}
