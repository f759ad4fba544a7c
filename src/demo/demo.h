/* The built-in account: it answers in AWS's wire formats, with no keys and no network. */
#pragma once

#include "aws/transport.h"

/* Each has an account of its own, which lasts until it is freed. */
Transport *demo_transport_new(void);
