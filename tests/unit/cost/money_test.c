#include "cost/money.h"
#include "unit.h"

TEST(money_shows_small_amounts_and_never_an_unknown_one_as_zero)
{
    static const struct {
        double amount;
        const char *hourly, *effect;
    } cases[] = {
        {1.0449, "$1.04/h", "adds $763/mo"},
        {0.0996, "$0.10/h", "adds $72.71/mo"},
        {-0.048, "$0.048/h", "saves $35.04/mo"},
        {0.00002, "$0.00002/h", "adds $0.01/mo"},
        {NAN, "unknown", "unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *hourly = money_hourly(cases[i].amount), *effect = money_effect(cases[i].amount);
        assert_string_equal(hourly, cases[i].hourly);
        assert_string_equal(effect, cases[i].effect);
    }
}
