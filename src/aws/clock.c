#include "aws/clock.h"

gint64 clock_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

double clock_monotonic(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

bool clock_parse(const char *text, double *seconds)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, utc);
    if (time)
        *seconds = (double)g_date_time_to_unix(time) + g_date_time_get_microsecond(time) / (double)G_USEC_PER_SEC;
    return time != NULL;
}

char *clock_format(gint64 seconds, const char *format)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    return time ? g_date_time_format(time, format) : NULL;
}
