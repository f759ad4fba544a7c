/* Reads one fact from AWS, afresh: see spec/facts.h. */
#pragma once

#include "aws/client.h"

typedef struct Read Read;

/* Takes `value`, which is NULL on an error. */
typedef void (*ReadDone)(cJSON *value, const GError *error, gpointer data);

/* Calls `done` once, from the main loop, unless it is cancelled first. The Read is gone by then. */
Read *read_start(AwsClient *client, const char *key, bool background, ReadDone done, gpointer data);
void read_cancel(Read *read);
