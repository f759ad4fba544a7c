#include "base/error.h"

G_DEFINE_QUARK(emrald_error, emrald_error)

bool error_set(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(EMRALD_ERROR, 0, format, args));
    va_end(args);
    return false;
}
