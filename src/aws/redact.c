#include "aws/redact.h"

#include "aws/wipe.h"

static bool is_public(const char *key)
{
    return !g_str_equal(key, "ExternalId") &&
           g_regex_match_simple("(Ids?|Types?|States?|Arn|Attribute|Bucket|Resources)$", key, 0, 0);
}

/* Passwords travel in configurations, arguments and tags, so text is hidden unless it is known to be harmless. */
static void redact(cJSON *node, const char *key)
{
    if (g_str_equal(key, "Properties")) {
        json_each (property, node)
            redact(property, "");
    } else if (cJSON_IsString(node) && !is_public(key)) {
        wipe_free(node->valuestring);
        node->valuestring = g_strdup("***");
    } else {
        json_each (inner, node)
            redact(inner, inner->string ? inner->string : key);
    }
}

char *redact_params(const cJSON *params)
{
    g_autoptr(cJSON) shown = json_copy(params);
    redact(shown, "");
    return json_print_compact(shown);
}
