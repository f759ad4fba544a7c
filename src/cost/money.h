/* Amounts for people. An amount is dollars an hour, or NAN. The caller frees what these return. */
#pragma once

#include "cost/bill.h"

/* The decimals that show two digits of it, and at least the cents. */
int money_decimals(double amount);

/* "$1.04/h", or "unknown". */
char *money_hourly(double amount);
/* "+ $0.95/h", "- $0.0041/h", or "cost unknown". */
char *money_change(double amount, int decimals);
/* "+ $0.95/h, about $694 a month more", or "unknown". `shown` is `amount` as a sum of rounded parts. */
char *money_describe_change(double shown, int decimals, double amount);
/* "saves $1131/mo", "adds $4.20/mo", or "unknown". */
char *money_effect(double amount);
/* A number, or null. */
cJSON *money_to_json(double amount);

/* For `part` of a bill, or all for NULL: "≈ $1.04/h, $759 a month (EC2 $0.80, EMR $0.20, EBS $0.040)", or why not. */
char *money_describe(const Bill *bill, Prices *prices, const char *part);
