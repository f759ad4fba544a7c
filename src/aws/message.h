/* An operation and its parameters as an HTTP request. */
#pragma once

#include "aws/config.h"
#include "aws/credentials.h"
#include "aws/operation.h"

typedef struct {
    const AwsService *service;
    const char *region;
    const char *method;
    char *url;
    GPtrArray *headers; /* "Name: value" each */
    char *body;         /* NULL for none */
} Message;

/* `region` is borrowed. Freeing a message wipes it. */
Message *message_new(const Config *config, const AwsOperation *operation, const cJSON *params, const char *region,
                     GError **error);
void message_free(Message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)

/* Signs it as of `now`, unless `credentials` is NULL, and ends its headers with NULL. Call it once. */
void message_seal(Message *message, const Credentials *credentials, gint64 now);
