#include "aws/policy.h"

#include "aws/operation.h"

/* An action that would reach far beyond EMR and EC2 if it were not narrowed. */
typedef struct {
    const char *sid;
    const char *action;
    const char *resource;
    const char *condition_key;
    const char *condition_patterns; /* with spaces between */
    bool for_launch;                /* no call of ours: RunJobFlow needs it */
} Narrowing;

static const Narrowing narrowings[] = {
    {"ReadClusterLogs", "s3:GetObject", "arn:*:s3:::*/j-*/*"},
    {"ListClusterLogs", "s3:ListBucket", "*", "s3:prefix", "j-*/* */j-*/*"},
    {"PassClusterRoles", "iam:PassRole", "*", "iam:PassedToService",
     "elasticmapreduce.amazonaws.com* ec2.amazonaws.com* application-autoscaling.amazonaws.com*", true},
    {"CreateCleanupRole", "iam:CreateServiceLinkedRole", "arn:*:iam::*:role/aws-service-role/elasticmapreduce.*",
     "iam:AWSServiceName", "elasticmapreduce.amazonaws.com*", true},
};

static const Narrowing *narrowing_of(const char *action)
{
    for (size_t i = 0; i < G_N_ELEMENTS(narrowings); i++)
        if (g_str_equal(narrowings[i].action, action))
            return &narrowings[i];
    return NULL;
}

static cJSON *statement(cJSON *statements, const char *sid, const char *resource)
{
    cJSON *found = json_find(statements, "Sid", sid);
    return found ? found
                 : json_append(statements, json_new_object("Sid", json_new_string(sid), "Effect",
                                                           json_new_string("Allow"), "Action", cJSON_CreateArray(),
                                                           "Resource", json_new_string(resource), NULL));
}

static void allow_narrowly(cJSON *statements, const Narrowing *narrowing)
{
    cJSON *added = statement(statements, narrowing->sid, narrowing->resource);
    json_append(json_member(added, "Action"), json_new_string(narrowing->action));
    if (!narrowing->condition_key)
        return;
    g_auto(GStrv) patterns = g_strsplit(narrowing->condition_patterns, " ", -1);
    cJSON *values = cJSON_CreateStringArray((const char *const *)patterns, (int)g_strv_length(patterns));
    json_set_path(added, "Condition.StringLike", json_new_object(narrowing->condition_key, values, NULL));
}

cJSON *aws_policy_new(bool with_writes)
{
    cJSON *statements = cJSON_CreateArray();
    for (const AwsOperation *operation = aws_operations; operation->name; operation++) {
        bool writes = aws_operation_writes(operation);
        g_autofree char *action = aws_operation_iam_action(operation);
        if (!action || (writes && !with_writes))
            continue;
        if (narrowing_of(action))
            allow_narrowly(statements, narrowing_of(action));
        else
            json_append(json_member(statement(statements, writes ? "Write" : "Read", "*"), "Action"),
                        json_new_string(action));
    }
    for (size_t i = 0; with_writes && i < G_N_ELEMENTS(narrowings); i++)
        if (narrowings[i].for_launch)
            allow_narrowly(statements, &narrowings[i]);
    return json_new_object("Version", json_new_string("2012-10-17"), "Statement", statements, NULL);
}
