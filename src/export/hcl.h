/* Writing Terraform's language, laid out as `terraform fmt` would. */
#pragma once

#include "base/json.h"

typedef struct HclBlock HclBlock;

/* A file's top level. */
HclBlock *hcl_new(void);
void hcl_free(HclBlock *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HclBlock, hcl_free)

/* A block within `parent`, which owns it. Its header is written as it is. */
HclBlock *hcl_add_block(HclBlock *parent, const char *header_format, ...) G_GNUC_PRINTF(2, 3);
/* Takes `value`, whose strings stay text whatever they hold. NULL sets nothing. */
void hcl_set(HclBlock *block, const char *name, cJSON *value);
/* A line above the block. */
void hcl_comment(HclBlock *block, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The caller frees what these return. */

/* A value that is written as it is. */
cJSON *hcl_expression(const char *format, ...) G_GNUC_PRINTF(1, 2);
cJSON *hcl_jsonencode(const cJSON *value);
char *hcl_print(const HclBlock *file);
