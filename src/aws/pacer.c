#include "aws/pacer.h"

/* A poll stands for this many tokens, so that polls use at most a fifth of the refill. */
enum { POLL_COST = 5, MAX_THROTTLING = 7 };

static double poll_interval(const Pacer *pacer, AwsBucket bucket)
{
    return POLL_COST / bucket.refill * (1 + pacer->throttling);
}

double pacer_take(Pacer *pacer, AwsBucket bucket, bool background, double now)
{
    if (bucket.size == 0)
        return 0;
    pacer->spent = MAX(0, pacer->spent - (now - pacer->updated) * bucket.refill);
    pacer->updated = now;
    /* A poll leaves half of the bucket to what the operator asks for. */
    double usable = background ? bucket.size / 2 : bucket.size;
    double wait = (pacer->spent + 1 - usable) / bucket.refill;
    if (background)
        wait = MAX(wait, pacer->next_poll - now);
    if (wait > 0)
        return wait;
    pacer->spent++;
    if (background)
        pacer->next_poll = now + poll_interval(pacer, bucket);
    return 0;
}

void pacer_note_throttle(Pacer *pacer, AwsBucket bucket, double now)
{
    if (bucket.size == 0)
        return;
    pacer->throttling = MIN(2 * pacer->throttling + 1, MAX_THROTTLING);
    pacer->next_poll = now + poll_interval(pacer, bucket);
}

void pacer_note_success(Pacer *pacer)
{
    pacer->throttling *= 0.75;
}
