#include "aws/error.h"
#include "aws/retry.h"
#include "unit.h"

static int count_attempts(AwsError kind, bool safe_to_resend, int seconds_each)
{
    g_autoptr(GError) error = aws_error_new(kind, NULL, "failed");
    Retries retries = {0};
    int attempts = 1;
    while (retry_delay(&retries, error, safe_to_resend, attempts * seconds_each) >= 0)
        attempts++;
    return attempts;
}

TEST(aws_retry_gives_throttles_more_attempts_than_faults_and_refusals_none)
{
    assert_int_equal(count_attempts(AWS_ERROR_THROTTLED, false, 1), 8);
    assert_int_equal(count_attempts(AWS_ERROR_NOT_SENT, false, 1), 3);
    assert_int_equal(count_attempts(AWS_ERROR_NO_REPLY, true, 1), 3);
    assert_int_equal(count_attempts(AWS_ERROR_NO_REPLY, false, 1), 1);
    assert_int_equal(count_attempts(AWS_ERROR_DENIED, true, 1), 1);
}

TEST(aws_retry_waits_out_only_two_timeouts)
{
    assert_int_equal(count_attempts(AWS_ERROR_NO_REPLY, true, 30), 2);
}
