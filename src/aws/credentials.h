/* The keys that sign a request. */
#pragma once

#include "base/json.h"

typedef struct {
    char *key_id;
    char *secret;
    char *token;    /* NULL for long-term keys */
    gint64 expires; /* seconds since the epoch; 0 for never */
} Credentials;

/* Refuses keys that are incomplete or could not stand in a header. All are copied; the caller owns one reference. */
Credentials *credentials_new(const char *key_id, const char *secret, const char *token, gint64 expires, GError **error);

/* From AccessKeyId, SecretAccessKey, the member `token_key` and Expiration, which is a date or seconds. */
Credentials *credentials_from_json(const cJSON *object, const char *token_key, GError **error);

/* Each takes NULL. The last reference wipes the keys. */
Credentials *credentials_ref(Credentials *credentials);
void credentials_unref(Credentials *credentials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Credentials, credentials_unref)
