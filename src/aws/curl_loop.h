/* Drives libcurl's multi interface from GLib's default main context. */
#pragma once

#include <curl/curl.h>
#include <glib.h>

typedef struct CurlLoop CurlLoop;

/* `ended` is told of each transfer that ends, and must not free the loop. */
CurlLoop *curl_loop_new(void (*ended)(CURL *transfer, CURLcode result));
/* Remove every transfer first. */
void curl_loop_free(CurlLoop *loop);

void curl_loop_add(CurlLoop *loop, CURL *transfer);
void curl_loop_remove(CurlLoop *loop, CURL *transfer);
