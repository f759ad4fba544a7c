/* A client on a transport that answers from a script and records what it is sent. Nothing here touches a network. */
#pragma once

#include "aws/client.h"

typedef struct {
    int status;         /* 0 for no reply */
    const char *body;   /* with ' for " */
    const char *header; /* one "name: value", with the name in lower case */
    bool unsent;        /* no connection was made */
    bool cut;           /* the connection broke after the body */
} FakeReply;

typedef struct {
    Transport transport;
    GQueue script;
    cJSON *sent; /* {"method", "url", "headers": {…}, "body", "once", "direct"} each */
    AwsClient *client;
    cJSON *reply; /* of the last call */
    GError *error;
    bool is_done;
    GStrv environment; /* to restore */
} FakeAws;

/* Sets the "NAME=value" variables until the fake is freed, and makes the client; if that fails, `error` says why.
 * `config` is the text of ~/.aws/config. */
#define fake_aws_new(options, config, ...) fake_aws_start((options), (config), (const char *const[]){__VA_ARGS__, NULL})
FakeAws *fake_aws_start(AwsOptions options, const char *config, const char *const *variables);
/* With keys and a region in the environment. */
FakeAws *fake_aws_signed_in(void);
void fake_aws_free(FakeAws *fake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FakeAws, fake_aws_free)

/* Scripts the next reply. A request beyond the script is never answered. */
#define fake_aws_answer(fake, ...) fake_aws_push((fake), (FakeReply){__VA_ARGS__})
void fake_aws_push(FakeAws *fake, FakeReply reply);

/* Sends `request` with `params` (JSON with ' for "), filling in its `done` and `data`. */
void fake_aws_send(FakeAws *fake, AwsRequest request, const char *params);
void fake_aws_wait(FakeAws *fake);
/* Sends, and waits. */
void fake_aws_call(FakeAws *fake, const char *operation, const char *params);

int fake_aws_count(const FakeAws *fake);
/* Text at `path` in the request at `index`. */
const char *fake_aws_sent(const FakeAws *fake, int index, const char *path);

#define assert_fails(fake, kind, part)                                                                                 \
    do {                                                                                                               \
        assert_contains((fake)->error ? (fake)->error->message : NULL, (part));                                        \
        assert_true(g_error_matches((fake)->error, AWS_ERROR, (kind)));                                                \
    } while (0)
