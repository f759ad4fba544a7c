/* A session of `aws login`. We cannot renew one, and falling through would sign in as somebody else. */
#include "aws/sources/sources.h"

#include "base/text.h"

static bool is_configured(const Lookup *lookup)
{
    return lookup_get(lookup, "login_session") != NULL;
}

static void fetch(Lookup *lookup)
{
    g_autofree char *word = text_shell_word(lookup->profile);
    lookup_describe(lookup, g_strdup_printf("the console login of the profile \"%s\"", lookup->profile),
                    g_strdup_printf("use another profile that has `credential_process = aws configure "
                                    "export-credentials --profile %s`",
                                    word));
    lookup_fail(lookup, "emrald does not read login_session");
}

const Source source_console_login = {is_configured, fetch};
