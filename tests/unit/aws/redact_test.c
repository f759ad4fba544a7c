#include "aws/redact.h"
#include "unit.h"

TEST(aws_redact_shows_only_what_is_known_to_be_harmless)
{
    g_autoptr(cJSON) params = unit_json("{'ClusterId': 'j-1', 'StepIds': ['s-1'], 'Count': 2, 'ExternalId': 'x',"
                                        "'Args': ['--password', 'x'], 'Properties': {'clientId': 'x'}}");
    g_autofree char *text = redact_params(params);
    g_autoptr(cJSON) shown = json_parse(text, NULL);
    assert_json(shown, "{'ClusterId': 'j-1', 'StepIds': ['s-1'], 'Count': 2, 'ExternalId': '***',"
                       "'Args': ['***', '***'], 'Properties': {'clientId': '***'}}");
}
