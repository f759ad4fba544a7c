/* AWS Signature Version 4. */
#pragma once

#include "aws/credentials.h"

#define SIGV4_TIME_FORMAT "%Y%m%dT%H%M%SZ"

typedef struct {
    const char *method;
    const char *path;           /* as on the wire */
    const char *query;          /* as on the wire, without the '?'; may be NULL */
    const char *const *headers; /* "Name: value" each, then NULL; all are signed */
    const char *body;           /* may be NULL */
    const char *time;           /* the value of X-Amz-Date */
    const char *region;
    const char *service;
    bool verbatim_path; /* S3's way: the path is neither normalised nor encoded a second time */
} Sigv4Request;

/* The value of the Authorization header; the caller frees it. */
char *sigv4_authorization(const Sigv4Request *request, const Credentials *credentials);

/* The SHA-256 of `text` in hex; the caller frees it. */
char *sigv4_hash(const char *text);
