#include "aws/wipe.h"

#include <openssl/crypto.h>
#include <string.h>

static void wipe(char *text)
{
    if (text)
        OPENSSL_cleanse(text, strlen(text));
}

void wipe_free(gpointer text)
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

void wipe_json_free(cJSON *node)
{
    wipe_strings(node);
    cJSON_Delete(node);
}
