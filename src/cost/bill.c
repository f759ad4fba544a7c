#include "cost/bill.h"

#include "base/text.h"

/* Less than this is what is left of fractions that cancel. */
#define NO_QUANTITY 1e-6

enum { STRING_BLOCK = 512 };

#define charge_at(bill, i) (&g_array_index((bill)->charges, Charge, (i)))

Bill *bill_new(void)
{
    Bill *bill = g_new(Bill, 1);
    *bill = (Bill){g_array_new(FALSE, FALSE, sizeof(Charge)), g_ptr_array_new(), g_string_chunk_new(STRING_BLOCK)};
    return bill;
}

void bill_free(Bill *bill)
{
    if (!bill)
        return;
    g_array_unref(bill->charges);
    g_ptr_array_unref(bill->notes);
    g_string_chunk_free(bill->strings);
    g_free(bill);
}

/* Equal strings of one bill have one address. */
static char *keep(Bill *bill, const char *text)
{
    return text ? g_string_chunk_insert_const(bill->strings, text) : NULL;
}

void bill_add(Bill *bill, Charge charge)
{
    charge.part = keep(bill, charge.part);
    charge.item = keep(bill, charge.item);
    charge.price = keep(bill, charge.price);
    charge.rate = keep(bill, charge.rate);
    for (guint i = 0; i < bill->charges->len; i++) {
        Charge *like = charge_at(bill, i);
        if (like->part != charge.part || like->item != charge.item || like->price != charge.price ||
            like->rate != charge.rate)
            continue;
        like->quantity += charge.quantity;
        if (fabs(like->quantity) < NO_QUANTITY)
            g_array_remove_index(bill->charges, i);
        return;
    }
    if (fabs(charge.quantity) >= NO_QUANTITY)
        g_array_append_val(bill->charges, charge);
}

void bill_note(Bill *bill, const char *note)
{
    char *kept = keep(bill, note);
    if (!g_ptr_array_find(bill->notes, kept, NULL))
        g_ptr_array_add(bill->notes, kept);
}

static void add_all(Bill *sum, const Bill *bill, int sign)
{
    for (guint i = 0; bill && i < bill->charges->len; i++) {
        Charge charge = *charge_at(bill, i);
        charge.part = "";
        charge.quantity *= sign;
        bill_add(sum, charge);
    }
    for (guint i = 0; bill && i < bill->notes->len; i++)
        bill_note(sum, bill->notes->pdata[i]);
}

Bill *bill_difference(const Bill *after, const Bill *before)
{
    Bill *difference = bill_new();
    add_all(difference, after, 1);
    add_all(difference, before, -1);
    return difference;
}

double charge_amount(const Charge *charge, Prices *prices)
{
    return charge->price ? charge->quantity * prices_rate(prices, charge->price, charge->rate) : NAN;
}

double bill_amount(const Bill *bill, Prices *prices, const char *part, ChargeKind kind)
{
    double sum = 0;
    for (guint i = 0; i < bill->charges->len; i++) {
        const Charge *charge = charge_at(bill, i);
        if ((!part || text_equal(charge->part, part)) && (kind == CHARGE_KINDS || charge->kind == kind))
            sum += charge_amount(charge, prices);
    }
    return sum;
}

double bill_total(const Bill *bill, Prices *prices)
{
    return bill_amount(bill, prices, NULL, CHARGE_KINDS);
}

char *bill_failure(const Bill *bill, Prices *prices, const char *part)
{
    for (guint i = 0; i < bill->charges->len; i++) {
        const Charge *charge = charge_at(bill, i);
        if ((part && !text_equal(charge->part, part)) || !isnan(charge_amount(charge, prices)))
            continue;
        const char *why = charge->price ? prices_failure(prices, charge->price) : charge->rate;
        if (why)
            return g_strdup_printf("no price for %s: %s", charge->item, why);
    }
    return NULL;
}
