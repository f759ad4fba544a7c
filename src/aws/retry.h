/* Whether, and when, a request that failed is sent again. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* All zero is a request that has not failed yet. */
typedef struct {
    int throttles;
    int faults;
    double first_fault_at;
} Retries;

/* Counts the failure. Returns the seconds to wait before the next attempt, or a negative number to give up.
 * `now` is in seconds, on any clock that only goes forward. */
double retry_delay(Retries *retries, const GError *error, bool safe_to_resend, double now);
