/* What the fuzz targets share. scripts/fuzz builds and runs them. */
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input as a string, or NULL where file_read_text would have refused it. The caller frees it. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
    return g_utf8_validate_len((const char *)data, size, NULL) ? g_strndup((const char *)data, size) : NULL;
}
