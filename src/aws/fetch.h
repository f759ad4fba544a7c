/* A small unsigned HTTP exchange, as the sources of credentials make them. What it holds is wiped. */
#pragma once

#include "aws/transport.h"

typedef struct Fetch Fetch;

/* `error` is NULL only for status 200; `status` is 0 when no reply came. All is borrowed. It may free the fetch. */
typedef void (*FetchDone)(int status, const char *body, const GError *error, gpointer data);

/* Tries up to `attempts` times while there is no reply or a server's fault. The request is copied. */
Fetch *fetch_start(Transport *transport, const HttpRequest *request, int attempts, FetchDone done, gpointer data);

/* Cancels it, if it is still under way. */
void fetch_free(Fetch *fetch);
