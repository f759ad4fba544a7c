#include "aws/curl_loop.h"

#include <glib-unix.h>

#include "aws/transport.h"

/* Enough to keep a connection for each of the reads that go out together. */
enum { KEPT_CONNECTIONS = 24 };

struct CurlLoop {
    CURLM *multi;
    GHashTable *watches; /* source ids by socket */
    guint timer;
    void (*ended)(CURL *transfer, CURLcode result);
};

static void act(CurlLoop *loop, curl_socket_t socket, int events)
{
    int count;
    curl_multi_socket_action(loop->multi, socket, events, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(loop->multi, &count));)
        if (message->msg == CURLMSG_DONE)
            loop->ended(message->easy_handle, message->data.result);
}

static gboolean on_ready(int socket, GIOCondition condition, gpointer data)
{
    act(data, socket,
        (condition & (G_IO_IN | G_IO_HUP) ? CURL_CSELECT_IN : 0) | (condition & G_IO_OUT ? CURL_CSELECT_OUT : 0) |
            (condition & G_IO_ERR ? CURL_CSELECT_ERR : 0));
    return G_SOURCE_CONTINUE;
}

static gboolean on_timeout(gpointer data)
{
    CurlLoop *loop = data;
    loop->timer = 0;
    act(loop, CURL_SOCKET_TIMEOUT, 0);
    return G_SOURCE_REMOVE;
}

static int watch_socket(G_GNUC_UNUSED CURL *transfer, curl_socket_t socket, int what, void *data,
                        G_GNUC_UNUSED void *socket_data)
{
    CurlLoop *loop = data;
    g_hash_table_remove(loop->watches, GINT_TO_POINTER(socket));
    if (what == CURL_POLL_REMOVE)
        return 0;
    GIOCondition wanted = (what & CURL_POLL_IN ? G_IO_IN : 0) | (what & CURL_POLL_OUT ? G_IO_OUT : 0);
    guint watch = g_unix_fd_add_full(NETWORK_PRIORITY, socket, wanted | G_IO_ERR | G_IO_HUP, on_ready, loop, NULL);
    g_hash_table_insert(loop->watches, GINT_TO_POINTER(socket), GUINT_TO_POINTER(watch));
    return 0;
}

static int set_timer(G_GNUC_UNUSED CURLM *multi, long milliseconds, void *data)
{
    CurlLoop *loop = data;
    g_clear_handle_id(&loop->timer, g_source_remove);
    if (milliseconds >= 0)
        loop->timer = g_timeout_add((guint)milliseconds, on_timeout, loop);
    return 0;
}

static void remove_watch(gpointer watch)
{
    g_source_remove(GPOINTER_TO_UINT(watch));
}

CurlLoop *curl_loop_new(void (*ended)(CURL *transfer, CURLcode result))
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    CurlLoop *loop = g_new(CurlLoop, 1);
    *loop = (CurlLoop){curl_multi_init(), g_hash_table_new_full(NULL, NULL, NULL, remove_watch), .ended = ended};
    curl_multi_setopt(loop->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(loop->multi, CURLMOPT_SOCKETDATA, loop);
    curl_multi_setopt(loop->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(loop->multi, CURLMOPT_TIMERDATA, loop);
    curl_multi_setopt(loop->multi, CURLMOPT_MAXCONNECTS, (long)KEPT_CONNECTIONS);
    return loop;
}

void curl_loop_free(CurlLoop *loop)
{
    curl_multi_cleanup(loop->multi);
    g_clear_handle_id(&loop->timer, g_source_remove);
    g_hash_table_unref(loop->watches);
    g_free(loop);
    curl_global_cleanup();
}

void curl_loop_add(CurlLoop *loop, CURL *transfer)
{
    curl_multi_add_handle(loop->multi, transfer);
}

void curl_loop_remove(CurlLoop *loop, CURL *transfer)
{
    curl_multi_remove_handle(loop->multi, transfer);
}
