/* The field tables, and the rows and codecs that several of them share. */
#pragma once

#include "spec/field.h"

extern const Field cluster_root, instance_root, volume_root;
extern const Field master_group_fields[], core_group_fields[], task_group_fields[];
extern const Field master_fleet_fields[], worker_fleet_fields[];
extern const Field configuration_fields[], autoscaling_fields[], managed_scaling_fields[], step_fields[];
extern const Field map_value_fields[], tag_value_fields[];

extern const FieldCodec applications_codec, device_codec, disks_codec, inverted_codec, monitoring_codec, own_tags_codec,
    security_groups_codec, step_codec, step_properties_codec, tags_codec;

char *fold_case(const char *text);
/* A role or profile, by name or by ARN. */
char *fold_arn(const char *text);
char *fold_s3_folder(const char *text);

/* Whether a tag is AWS's or ours, and so not the operator's to edit. */
bool tag_is_reserved(const char *key);

/* What an auto scaling rule says for "this cluster". */
#define OWN_CLUSTER_ID "${emr.clusterId}"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define STATUS_ROW(key_, type_, read_)                                                                                 \
    {                                                                                                                  \
        .key = (key_), .type = (type_), .flags = FIELD_STATUS, .read = (read_)                                         \
    }

#define EMR_STATUS_ROWS                                                                                                \
    STATUS_ROW("state", FIELD_TEXT, "Status.State"),                                                                   \
        STATUS_ROW("reason", FIELD_TEXT, "Status.StateChangeReason.Message"),                                          \
        STATUS_ROW("created", FIELD_NUMBER, "Status.Timeline.CreationDateTime"),                                       \
        STATUS_ROW("ready", FIELD_NUMBER, "Status.Timeline.ReadyDateTime"),                                            \
        STATUS_ROW("ended", FIELD_NUMBER, "Status.Timeline.EndDateTime")

#define CONFIGURATIONS_ROW(cost_, note_)                                                                               \
    {                                                                                                                  \
        .key = "configurations", .label = "Configuration", .type = FIELD_LIST,                                         \
        .help = "Application settings by classification, such as yarn-site.", .identity = "Classification",            \
        .flags = FIELD_PARTIAL | FIELD_AWS_SHAPE, .fields = configuration_fields, .read = "Configurations",            \
        .cost = (cost_), .note = (note_)                                                                               \
    }

#define TAGS_ROWS                                                                                                      \
    {.key = "tags",                                                                                                    \
     .label = "Tags",                                                                                                  \
     .type = FIELD_MAP,                                                                                                \
     .help = "Keys that are left out are kept; null removes one.",                                                     \
     .fields = tag_value_fields,                                                                                       \
     .read = "Tags",                                                                                                   \
     .codec = &tags_codec,                                                                                             \
     .cost = COST_IN_PLACE},                                                                                           \
    {                                                                                                                  \
        .key = "own_tags", .type = FIELD_JSON, .flags = FIELD_STATUS, .read = "Tags", .codec = &own_tags_codec         \
    }
