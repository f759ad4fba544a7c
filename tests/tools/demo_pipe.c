/* One demo account on standard input and output, for tests/e2e/support/demo.py to put behind HTTP.
 *
 * In: a line of JSON, {seconds, method, url, target, body}. The clock moves on by `seconds`, then the request is
 * served. Out: a line with the status, the content type and the body's length, and then the body. */
#include <stdio.h>

#include "demo/seed.h"
#include "demo/wire.h"

static double wall_clock(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

static void serve(DemoAccount *account, const cJSON *order)
{
    g_autofree char *target = g_strconcat("X-Amz-Target: ", json_text(order, "target"), NULL);
    HttpRequest request = {json_text(order, "method"), json_text(order, "url"), (const char *[]){target, NULL},
                           json_text(order, "body")};
    demo_advance(account, json_number(order, "seconds"), wall_clock());
    DemoReply reply = demo_wire_serve(account, &request);
    printf("%d %s %zu\n", reply.status, reply.content_type, reply.body->len);
    fwrite(reply.body->str, 1, reply.body->len, stdout);
    fflush(stdout);
    g_string_free(reply.body, true);
}

int main(void)
{
    g_autoptr(DemoAccount) account = demo_account_new();
    demo_seed(account, wall_clock());
    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        g_autoptr(cJSON) order = json_parse(line, NULL);
        serve(account, order);
    }
    return 0;
}
