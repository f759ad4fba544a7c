#include "cost/money.h"

enum { CENTS = 2, MOST_DECIMALS = 5, WHOLE_DOLLARS_FROM = 100, JSON_DECIMALS = 6 };

int money_decimals(double amount)
{
    int decimals = CENTS;
    while (amount != 0 && decimals < MOST_DECIMALS && round(fabs(amount) * pow(10, decimals)) < 10)
        decimals++;
    return decimals;
}

/* With a point, whatever the locale. */
static char *dollars(const char *before, double amount, int decimals, const char *after)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *format = g_strdup_printf("%%.%df", decimals);
    return g_strconcat(before, "$", g_ascii_formatd(digits, sizeof digits, format, fabs(amount)), after, NULL);
}

char *money_hourly(double amount)
{
    return isnan(amount) ? g_strdup("unknown") : dollars("", amount, money_decimals(amount), "/h");
}

char *money_change(double amount, int decimals)
{
    return isnan(amount) ? g_strdup("cost unknown") : dollars(amount < 0 ? "- " : "+ ", amount, decimals, "/h");
}

static char *monthly_of(const char *before, double amount, const char *after)
{
    double monthly = fabs(amount) * HOURS_PER_MONTH;
    return dollars(before, monthly, monthly < WHOLE_DOLLARS_FROM ? CENTS : 0, after);
}

char *money_describe_change(double shown, int decimals, double amount)
{
    if (isnan(amount))
        return g_strdup("unknown");
    g_autofree char *hourly = money_change(shown, decimals), *monthly = monthly_of("", amount, " a month");
    return g_strdup_printf("%s, about %s %s", hourly, monthly, amount < 0 ? "less" : "more");
}

char *money_effect(double amount)
{
    return isnan(amount) ? g_strdup("unknown") : monthly_of(amount < 0 ? "saves " : "adds ", amount, "/mo");
}

cJSON *money_to_json(double amount)
{
    double scale = pow(10, JSON_DECIMALS);
    return isnan(amount) ? cJSON_CreateNull() : cJSON_CreateNumber(round(amount * scale) / scale);
}

static void append_shares(GString *text, const Bill *bill, Prices *prices, const char *part, double total)
{
    static const char *const names[] = {[CHARGE_EC2] = "EC2 ", [CHARGE_EMR] = "EMR ", [CHARGE_EBS] = "EBS "};
    gsize start = text->len;
    for (ChargeKind kind = 0; kind < CHARGE_KINDS; kind++) {
        double amount = bill_amount(bill, prices, part, kind);
        g_autofree char *share = dollars(names[kind], amount, money_decimals(amount), "");
        if (amount > 0 && amount < total)
            g_string_append_printf(text, "%s%s", text->len == start ? " (" : ", ", share);
    }
    if (text->len > start)
        g_string_append_c(text, ')');
}

char *money_describe(const Bill *bill, Prices *prices, const char *part)
{
    double amount = bill_amount(bill, prices, part, CHARGE_KINDS);
    if (isnan(amount)) {
        g_autofree char *failure = bill_failure(bill, prices, part);
        return failure ? g_strconcat("unknown: ", failure, NULL) : g_strdup("unknown until its prices come");
    }
    if (amount == 0)
        return g_strdup("nothing, as nothing runs");
    g_autofree char *hourly = money_hourly(amount), *monthly = monthly_of("", amount, " a month");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "≈ %s, %s", hourly, monthly);
    append_shares(text, bill, prices, part, amount);
    return g_string_free(text, FALSE);
}
