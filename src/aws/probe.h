/* Finds out which reads are allowed, by making each of them in a small way. */
#pragma once

#include "aws/client.h"
#include "aws/operation.h"

typedef struct {
    const AwsOperation *operation;
    bool is_essential; /* a whole list or screen depends on it, not just one field */
    bool was_tried;    /* false where the account has nothing to try it on */
    GError *error;     /* NULL when it is allowed */
} AwsProbe;

/* Runs the main loop until all have been answered. The caller frees the array, which is of AwsProbe. */
GArray *aws_probe_reads(AwsClient *client);
