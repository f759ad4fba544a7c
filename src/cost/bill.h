/* A bill says how much of what is paid for, and holds no prices. So one can be taken from another, and what they share
 * cancels out without its price being asked for. */
#pragma once

#include "cost/prices.h"

typedef enum { CHARGE_EC2, CHARGE_EMR, CHARGE_EBS, CHARGE_KINDS } ChargeKind;

typedef struct {
    ChargeKind kind;
    const char *part;  /* the path of the group, fleet or device that it is for; "" for the resource itself */
    const char *item;  /* "m5.xlarge Spot", "gp3 IOPS" */
    const char *price; /* a key of prices.h; NULL for what cannot be priced… */
    const char *rate;  /* …and then this says why */
    double quantity;
} Charge;

typedef struct {
    GArray *charges;  /* of Charge */
    GPtrArray *notes; /* sentences: what it assumes */
    GStringChunk *strings;
} Bill;

Bill *bill_new(void);
void bill_free(Bill *bill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bill, bill_free)

/* Adds to the like charge of that part, if there is one. The strings are copied. */
void bill_add(Bill *bill, Charge charge);
/* Each is kept once. */
void bill_note(Bill *bill, const char *note);

/* What `after` has more of than `before`, with no parts; either may be NULL. The caller frees it. */
Bill *bill_difference(const Bill *after, const Bill *before);

/* Dollars an hour, or NAN. */
double charge_amount(const Charge *charge, Prices *prices);
/* Of the charges for `part`, or all for NULL, that are of `kind`, or of any for CHARGE_KINDS. */
double bill_amount(const Bill *bill, Prices *prices, const char *part, ChargeKind kind);
double bill_total(const Bill *bill, Prices *prices);
/* Why the amount for `part` cannot be known; NULL if it is known or may yet be. The caller frees it. */
char *bill_failure(const Bill *bill, Prices *prices, const char *part);
