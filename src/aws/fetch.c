#include "aws/fetch.h"

#include "aws/error.h"
#include "aws/wipe.h"

#include <string.h>

enum { MAX_BODY_BYTES = 64 * 1024 };

struct Fetch {
    Transport *transport;
    HttpRequest request;
    GPtrArray *strings; /* all that `request` points to */
    GPtrArray *headers;
    int attempts;
    FetchDone done;
    gpointer data;
    gpointer exchange;
    int status;
    char *body;
    gsize length;
};

static void send_request(Fetch *fetch);

static void on_head(int status, G_GNUC_UNUSED GHashTable *headers, gpointer data)
{
    Fetch *fetch = data;
    fetch->status = status;
}

static bool on_body(const char *bytes, gsize length, gpointer data)
{
    Fetch *fetch = data;
    if (fetch->length + length >= MAX_BODY_BYTES)
        return false;
    memcpy(fetch->body + fetch->length, bytes, length);
    fetch->length += length;
    return true;
}

static void on_done(const GError *broken, gpointer data)
{
    Fetch *fetch = data;
    g_autoptr(WipedText) body = g_steal_pointer(&fetch->body);
    fetch->exchange = NULL;
    if ((broken || fetch->status >= 500 || fetch->status == 429) && --fetch->attempts > 0) {
        send_request(fetch);
        return;
    }
    g_autoptr(GError) error = broken ? g_error_copy(broken) : NULL;
    if (!broken && fetch->status != 200)
        aws_error_set(&error, AWS_ERROR_REJECTED, "it answered with HTTP status %d", fetch->status);
    fetch->done(broken ? 0 : fetch->status, body, error, fetch->data);
}

static void send_request(Fetch *fetch)
{
    static const HttpReceiver receiver = {on_head, on_body, on_done};
    fetch->body = g_malloc0(MAX_BODY_BYTES);
    fetch->length = 0;
    fetch->exchange = fetch->transport->send(fetch->transport, &fetch->request, &receiver, fetch);
}

static char *keep(Fetch *fetch, const char *text)
{
    char *copy = g_strdup(text);
    g_ptr_array_add(fetch->strings, copy);
    return copy;
}

Fetch *fetch_start(Transport *transport, const HttpRequest *request, int attempts, FetchDone done, gpointer data)
{
    Fetch *fetch = g_new(Fetch, 1);
    *fetch = (Fetch){transport, *request, g_ptr_array_new_with_free_func(wipe_free), g_ptr_array_new(), attempts,
                     done,      data};
    for (const char *const *header = request->headers; header && *header; header++)
        g_ptr_array_add(fetch->headers, keep(fetch, *header));
    g_ptr_array_add(fetch->headers, NULL);
    fetch->request.headers = (const char *const *)fetch->headers->pdata;
    fetch->request.method = keep(fetch, request->method);
    fetch->request.url = keep(fetch, request->url);
    fetch->request.body = keep(fetch, request->body);
    fetch->request.ca_bundle = keep(fetch, request->ca_bundle);
    send_request(fetch);
    return fetch;
}

void fetch_free(Fetch *fetch)
{
    if (fetch->exchange)
        fetch->transport->cancel(fetch->transport, fetch->exchange);
    g_ptr_array_unref(fetch->headers);
    g_ptr_array_unref(fetch->strings);
    wipe_free(fetch->body);
    g_free(fetch);
}
