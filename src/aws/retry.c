#include "aws/retry.h"

#include "aws/error.h"

/* Shorter than a timeout, so that a silent server is waited for only twice. */
enum { FAULT_PATIENCE_SECONDS = 8 };

#define FIRST_DELAY_SECONDS 0.25
#define LONGEST_DELAY_SECONDS 8.0

/* A throttle is routine in a busy account and passes; a fault that repeats is better shown than waited out. */
enum { THROTTLE_ATTEMPTS = 8, FAULT_ATTEMPTS = 3 };

static double back_off(int attempts, int failures)
{
    if (failures >= attempts)
        return -1;
    return g_random_double() * MIN(FIRST_DELAY_SECONDS * (1 << (failures - 1)), LONGEST_DELAY_SECONDS);
}

double retry_delay(Retries *retries, const GError *error, bool safe_to_resend, double now)
{
    if (error->code == AWS_ERROR_THROTTLED)
        return back_off(THROTTLE_ATTEMPTS, ++retries->throttles);
    if (error->code != AWS_ERROR_NOT_SENT && (error->code != AWS_ERROR_NO_REPLY || !safe_to_resend))
        return -1;
    if (++retries->faults == 1)
        retries->first_fault_at = now;
    return now - retries->first_fault_at > FAULT_PATIENCE_SECONDS ? -1 : back_off(FAULT_ATTEMPTS, retries->faults);
}
