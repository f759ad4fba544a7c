/* The forms in which a live resource can be printed. */
#pragma once

#include "aws/client.h"
#include "spec/spec.h"

typedef struct {
    const Field *root;
    const cJSON *live;
    const cJSON *steps; /* a steps fact, or NULL to leave them out */
    AwsOptions aws;     /* where it lives: see aws_client_options */
} Export;

typedef struct {
    const char *name, *label, *help, *extension;
    /* Whole lines, safe for a terminal. The caller frees them. */
    char *(*print)(const Export *export, GError **error);
} ExportFormat;

/* Ends with a row that has no name. */
extern const ExportFormat export_formats[];

/* NULL when there is no such format. */
const ExportFormat *export_find_format(const char *name);

char *export_terraform(const Export *export, GError **error);
char *export_aws_cli(const Export *export, GError **error);

/* The keys of what is never read from AWS, and so is in no export, joined; "" if there are none. The caller frees it.
 */
char *export_unread_keys(const Field *root);
