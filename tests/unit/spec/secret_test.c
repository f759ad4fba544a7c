#include "unit.h"

#include "spec/secret.h"

TEST(typed_secrets_are_hidden_wherever_they_are)
{
    g_autoptr(cJSON) typed =
        unit_json("{'P': {'db.Password': 'a', 'EMR.mask@k': 'b', 'password.enabled': 'true', 'k': 'c'},"
                  " 'L': [{'Key': 's3.secret.key', 'Value': 'd'}], 'tags': {'secret': 'e'}}");
    g_autoptr(cJSON) hidden = secret_hide(typed);
    assert_json(hidden, "{'P': {'db.Password': '" SECRET_NEEDED "', 'EMR.mask@k': '" SECRET_NEEDED
                        "', 'password.enabled': 'true', 'k': 'c'},"
                        " 'L': [{'Key': 's3.secret.key', 'Value': '" SECRET_NEEDED "'}], 'tags': {'secret': 'e'}}");
    assert_string_equal(secret_next_needed(hidden)->string, "db.Password");
    assert_true(secret_has_stand_in(hidden));
    assert_false(secret_has_stand_in(typed));
}

TEST(keys_to_storage_and_brokers_are_secrets_too)
{
    assert_true(secret_is_key("fs.s3a.access.key"));
    assert_true(secret_is_key("fs.azure.account.key.logs.blob.core.windows.net"));
    assert_true(secret_is_key("sasl.jaas.config"));
    assert_false(secret_is_key("fs.s3a.aws.credentials.provider"));
}
