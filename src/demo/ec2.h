/* What EMR and the seed need of the demo's EC2. The account owns what these return. */
#pragma once

#include "demo/call.h"

/* `asked` has the members of an instance, with its security groups' ids in `_Groups`. `volumes` has the members of each
 * volume and its `_Device`; the first is the root. */
cJSON *demo_instance_launch(DemoAccount *account, const cJSON *asked, const cJSON *volumes);
void demo_instance_terminate(DemoAccount *account, cJSON *instance);

/* Attached to `instance`, unless that is NULL. */
cJSON *demo_volume_create(DemoAccount *account, const cJSON *asked, cJSON *instance);

/* The item `id` of the list `name`, such as "Volumes"; else NULL, and the call is refused. */
cJSON *demo_ec2_named(DemoCall *call, const char *name, const char *id);
