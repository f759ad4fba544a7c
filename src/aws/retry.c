#include "aws/retry.h"

#include "aws/error.h"

typedef struct {
    int attempts;
    double first_delay;
} Backoff;

/* A throttle is routine in a busy account and passes; a fault that repeats is better shown than waited out. */
static const Backoff throttle_backoff = {8, 0.25}, fault_backoff = {3, 0.25};

static double back_off(const Backoff *backoff, int failures)
{
    if (failures >= backoff->attempts)
        return -1;
    return g_random_double() * backoff->first_delay * (1 << (failures - 1));
}

double retry_delay(Retries *retries, const GError *error, bool safe_to_resend)
{
    if (error->code == AWS_ERROR_THROTTLED)
        return back_off(&throttle_backoff, ++retries->throttles);
    if (error->code == AWS_ERROR_NOT_SENT || (error->code == AWS_ERROR_NO_REPLY && safe_to_resend))
        return back_off(&fault_backoff, ++retries->faults);
    return -1;
}
