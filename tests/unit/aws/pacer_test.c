#include "aws/pacer.h"
#include "unit.h"

static const AwsBucket bucket = {10, 0.5};

/* How many calls go out in the 1,000 seconds from `start`, when there is always one waiting. */
static int count_calls(Pacer *pacer, bool background, int start)
{
    int calls = 0;
    for (int now = start; now < start + 1000; now++)
        while (pacer_take(pacer, bucket, background, now) == 0)
            calls++;
    return calls;
}

TEST(aws_pacer_starts_full_and_then_follows_the_refill)
{
    Pacer pacer = {0};
    for (int i = 0; i < 10; i++)
        assert_true(pacer_take(&pacer, bucket, false, 0) == 0);
    assert_true(pacer_take(&pacer, bucket, false, 0) == 2);
    assert_int_equal(count_calls(&pacer, false, 1), 500);
}

TEST(aws_pacer_gives_polls_a_fifth_of_the_refill_and_less_once_throttled)
{
    Pacer pacer = {0};
    assert_int_equal(count_calls(&pacer, true, 0), 100);
    pacer_note_throttle(&pacer, bucket, 1000);
    assert_int_equal(count_calls(&pacer, true, 1001), 50);
    for (int i = 0; i < 20; i++)
        pacer_note_success(&pacer);
    assert_true(count_calls(&pacer, true, 3000) > 90);
}

TEST(aws_pacer_keeps_half_of_the_bucket_from_polls)
{
    Pacer pacer = {0};
    for (int i = 0; i < 5; i++)
        pacer_take(&pacer, bucket, false, 0);
    assert_true(pacer_take(&pacer, bucket, true, 0) > 0);
    assert_true(pacer_take(&pacer, bucket, false, 0) == 0);
}
