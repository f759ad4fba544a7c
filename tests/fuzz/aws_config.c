/* ~/.aws/config gives sections, or an error that names a line. */
#include "aws/ini.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    if (!text)
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sections = ini_parse(text, &error);
    g_assert_true(sections ? !error : g_str_has_prefix(error->message, "line "));
    return 0;
}
