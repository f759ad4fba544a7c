/* Text and JSON that are wiped when they are freed. */
#pragma once

#include "base/json.h"

typedef char WipedText;
typedef cJSON WipedJson;

/* Each takes NULL. */
void wipe_free(gpointer text);
void wipe_json_free(cJSON *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WipedText, wipe_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WipedJson, wipe_json_free)
