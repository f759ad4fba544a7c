/* Our share of one of AWS's rate buckets. Times are in seconds, on any clock that only goes forward. */
#pragma once

#include "aws/operation.h"

/* All zero is a full bucket. */
typedef struct {
    double spent; /* tokens, as of `updated` */
    double updated;
    double next_poll;  /* no background call goes before this */
    double throttling; /* rises with each throttle, and fades with each success */
} Pacer;

/* Takes a token and returns 0, or returns how long to wait before asking again. */
double pacer_take(Pacer *pacer, AwsBucket bucket, bool background, double now);

void pacer_note_throttle(Pacer *pacer, AwsBucket bucket, double now);
void pacer_note_success(Pacer *pacer);
