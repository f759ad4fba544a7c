/* Text and JSON that are wiped when they are freed. */
#pragma once

#include "base/json.h"

typedef char Secret;
typedef cJSON SecretJson;

/* Each takes NULL. */
void secret_free(gpointer text);
void secret_json_free(cJSON *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Secret, secret_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SecretJson, secret_json_free)

/* Request parameters for a log: names, numbers, ids and types, with all other text hidden. The caller frees it. */
char *secret_redact(const cJSON *params);
