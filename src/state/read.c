/* A fact is read in rounds: the calls of one round go out together, and what they bring decides the next. */
#include "state/read.h"

#include "base/error.h"
#include "base/text.h"
#include "spec/facts.h"
#include "spec/field.h"

#include <string.h>

enum { STEPS_PER_PAGE = 50, VALUES_PER_FILTER = 200, MOST_ROUNDS = 3 };
enum { METRIC_PERIOD = 300, HALF_HOUR = 1800 };

typedef struct {
    const char *prefix; /* of the key; the argument is what follows a "/", or else the whole key */
    void (*rounds[MOST_ROUNDS])(Read *read);
    cJSON *(*make)(const cJSON *reads);
    const char *must_have; /* a list that is empty when there is no such resource */
} Reader;

struct Read {
    AwsClient *client;
    const Reader *reader;
    char *argument;
    bool background;
    ReadDone done;
    gpointer data;
    cJSON *reads;
    GPtrArray *asks;
    int round, waiting;
    guint idle;
};

typedef enum {
    ASK_NEEDED = 0,
    ASK_SIDE = 1 << 0,    /* if AWS will not give it, it is unknown and the read goes on */
    ASK_COLLECT = 1 << 1, /* several calls each give one object */
} AskFlags;

typedef struct {
    Read *read;
    const char *member;
    AskFlags flags;
} Ask;

static void advance(Read *read);

static void finish(Read *read, cJSON *value, const GError *error)
{
    ReadDone done = read->done;
    gpointer data = read->data;
    g_autoptr(GError) kept = error ? g_error_copy(error) : NULL;
    read_cancel(read);
    done(value, kept, data);
}

static void keep(const Ask *ask, cJSON *reply)
{
    cJSON *reads = ask->read->reads;
    cJSON *value = *ask->member ? cJSON_DetachItemFromObjectCaseSensitive(reply, ask->member) : NULL;
    if (!*ask->member) {
        json_each (member, reply)
            json_set(reads, member->string, json_copy(member));
    } else if (ask->flags & ASK_COLLECT) {
        json_append(json_ensure(reads, ask->member, cJSON_CreateArray), value);
    } else if (cJSON_IsArray(json_member(reads, ask->member))) {
        while (json_first(value))
            json_append(json_member(reads, ask->member), cJSON_DetachItemViaPointer(value, value->child));
        cJSON_Delete(value);
    } else {
        json_set(reads, ask->member, value);
    }
}

/* `cause` is NULL where AWS answered with an empty list. */
static GError *new_not_found(const Read *read, const GError *cause)
{
    return g_error_new(AWS_ERROR, AWS_ERROR_NOT_FOUND,
                       "AWS has no %s here; check the id, the region and the profile%s%s", read->argument,
                       cause ? ". " : "", cause ? cause->message : "");
}

static void on_reply(cJSON *reply, const GError *error, gpointer data)
{
    const Ask *ask = data;
    Read *read = ask->read;
    bool is_gap = error && (ask->flags & ASK_SIDE) && !g_error_matches(error, AWS_ERROR, AWS_ERROR_CREDENTIALS);
    if (error && !is_gap) {
        g_autoptr(GError) explained = g_error_matches(error, AWS_ERROR, AWS_ERROR_NOT_FOUND) && read->reader->must_have
                                          ? new_not_found(read, error)
                                          : NULL;
        finish(read, NULL, explained ? explained : error);
        return;
    }
    if (is_gap)
        json_set(read->reads, ask->member, value_new_unknown());
    else
        keep(ask, reply);
    if (--read->waiting == 0)
        advance(read);
}

/* Takes `params`. The reply's `member` is kept under that name; "" keeps them all. */
static void ask_pages(Read *read, const char *operation, cJSON *params, const char *member, AskFlags flags, guint pages)
{
    g_autoptr(cJSON) taken = params;
    Ask *ask = g_new(Ask, 1);
    *ask = (Ask){read, member, flags};
    g_ptr_array_add(read->asks, ask);
    read->waiting++;
    aws_send(read->client, &(AwsRequest){.operation = operation,
                                         .params = taken,
                                         .max_pages = pages,
                                         .background = read->background,
                                         .done = on_reply,
                                         .data = ask,
                                         .owner = read});
}

static void ask(Read *read, const char *operation, cJSON *params, const char *member, AskFlags flags)
{
    ask_pages(read, operation, params, member, flags, 0);
}

static cJSON *with_argument(const Read *read, const char *member)
{
    return json_new_object(member, json_new_string(read->argument), NULL);
}

static cJSON *new_list(const char *text)
{
    return json_new_array_of(json_new_string(text));
}

/* Takes `values`. */
static cJSON *filtered_by(const char *name, cJSON *values)
{
    return json_new_object(
        "Filters", json_new_array_of(json_new_object("Name", json_new_string(name), "Values", values, NULL)), NULL);
}

/* Asks about the string at `path` in each of `items`, in as many calls as the limit on a filter needs. */
static void ask_about_each(Read *read, const char *operation, const char *filter, const cJSON *items, const char *path,
                           const char *member, AskFlags flags)
{
    for (const cJSON *item = json_first(items); item;) {
        g_autoptr(cJSON) values = cJSON_CreateArray();
        for (int count = 0; item && count < VALUES_PER_FILTER; item = item->next, count++)
            json_append(values, json_copy(json_get(item, path)));
        if (values->child)
            ask(read, operation, filtered_by(filter, g_steal_pointer(&values)), member, flags);
    }
}

static void ask_description(Read *read)
{
    ask(read, "DescribeCluster", with_argument(read, "ClusterId"), "Cluster", ASK_NEEDED);
}

static void ask_cluster(Read *read)
{
    ask_description(read);
    ask(read, "ListBootstrapActions", with_argument(read, "ClusterId"), "BootstrapActions", ASK_SIDE);
    ask(read, "GetManagedScalingPolicy", with_argument(read, "ClusterId"), "ManagedScalingPolicy", ASK_SIDE);
    ask(read, "GetAutoTerminationPolicy", with_argument(read, "ClusterId"), "AutoTerminationPolicy", ASK_SIDE);
}

static void ask_cluster_nodes(Read *read)
{
    if (json_is(read->reads, "Cluster.InstanceCollectionType", "INSTANCE_FLEET"))
        ask(read, "ListInstanceFleets", with_argument(read, "ClusterId"), "InstanceFleets", ASK_NEEDED);
    else
        ask(read, "ListInstanceGroups", with_argument(read, "ClusterId"), "InstanceGroups", ASK_NEEDED);
}

static void ask_instance(Read *read)
{
    static const char *const attributes[][2] = {
        {"disableApiTermination", "DisableApiTermination"},
        {"disableApiStop", "DisableApiStop"},
        {"instanceInitiatedShutdownBehavior", "InstanceInitiatedShutdownBehavior"},
    };
    ask(read, "DescribeInstances", json_new_object("InstanceIds", new_list(read->argument), NULL), "Reservations",
        ASK_NEEDED);
    ask(read, "DescribeVolumes", filtered_by("attachment.instance-id", new_list(read->argument)), "Volumes", ASK_SIDE);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        cJSON *params = with_argument(read, "InstanceId");
        json_set(params, "Attribute", json_new_string(attributes[i][0]));
        ask(read, "DescribeInstanceAttribute", params, attributes[i][1], ASK_SIDE);
    }
}

/* By filter, since asking by id about a volume that was never modified is an error. */
static void ask_modifications(Read *read)
{
    ask_about_each(read, "DescribeVolumesModifications", "volume-id", json_member(read->reads, "Volumes"), "VolumeId",
                   "VolumesModifications", ASK_SIDE);
}

static void ask_volume(Read *read)
{
    ask(read, "DescribeVolumes", json_new_object("VolumeIds", new_list(read->argument), NULL), "Volumes", ASK_NEEDED);
}

static void ask_steps(Read *read)
{
    ask_pages(read, "ListSteps", with_argument(read, "ClusterId"), "Steps", ASK_NEEDED,
              FACT_STEPS_LIMIT / STEPS_PER_PAGE);
}

static void ask_step(Read *read)
{
    g_auto(GStrv) ids = g_strsplit(read->argument, "/", 2);
    ask(read, "DescribeStep",
        json_new_object("ClusterId", json_new_string(ids[0]), "StepId", json_new_string(ids[1]), NULL), "Step",
        ASK_NEEDED);
}

static void ask_nodes(Read *read)
{
    static const char *const active[] = {"AWAITING_FULFILLMENT", "PROVISIONING", "BOOTSTRAPPING", "RUNNING"};
    cJSON *params = with_argument(read, "ClusterId");
    json_set(params, "InstanceStates", cJSON_CreateStringArray(active, G_N_ELEMENTS(active)));
    ask(read, "ListInstances", params, "Instances", ASK_NEEDED);
}

static void ask_node_volumes(Read *read)
{
    ask_about_each(read, "DescribeVolumes", "attachment.instance-id", json_member(read->reads, "Instances"),
                   "Ec2InstanceId", "Volumes", ASK_NEEDED);
}

static cJSON *new_metric_query(const Read *read, const char *id, const char *name)
{
    cJSON *dimension = with_argument(read, "Value");
    json_set(dimension, "Name", json_new_string("JobFlowId"));
    cJSON *metric = json_new_object("Namespace", json_new_string("AWS/ElasticMapReduce"), "MetricName",
                                    json_new_string(name), "Dimensions", json_new_array_of(dimension), NULL);
    cJSON *stat = json_new_object("Metric", metric, "Period", cJSON_CreateNumber(METRIC_PERIOD), "Stat",
                                  json_new_string("Maximum"), NULL);
    return json_new_object("Id", json_new_string(id), "MetricStat", stat, NULL);
}

static void ask_hdfs(Read *read)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC + aws_client_clock_skew(read->client);
    cJSON *queries = json_new_array_of(new_metric_query(read, "used_percent", "HDFSUtilization"));
    json_append(queries, new_metric_query(read, "core_nodes", "CoreNodesRunning"));
    ask(read, "GetMetricData",
        json_new_object("MetricDataQueries", queries, "StartTime", cJSON_CreateNumber((double)now - HALF_HOUR),
                        "EndTime", cJSON_CreateNumber((double)now), "ScanBy", json_new_string("TimestampDescending"),
                        NULL),
        "MetricDataResults", ASK_SIDE);
}

static void ask_active_clusters(Read *read)
{
    static const char *const active[] = {"STARTING", "BOOTSTRAPPING", "RUNNING", "WAITING"};
    ask(read, "ListClusters",
        json_new_object("ClusterStates", cJSON_CreateStringArray(active, G_N_ELEMENTS(active)), NULL), "Clusters",
        ASK_NEEDED);
}

static gint newest_first(gconstpointer a, gconstpointer b)
{
    double age = json_number(*(cJSON *const *)b, "Status.Timeline.CreationDateTime") -
                 json_number(*(cJSON *const *)a, "Status.Timeline.CreationDateTime");
    return (age > 0) - (age < 0);
}

/* Only a cluster's description has its tags. Jobs may run hundreds under one name, so the newest are read. */
static void ask_namesakes(Read *read)
{
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    json_each (cluster, json_member(read->reads, "Clusters"))
        if (json_is(cluster, "Name", read->argument))
            g_ptr_array_add(namesakes, cluster);
    g_ptr_array_sort(namesakes, newest_first);
    for (guint i = 0; i < MIN(namesakes->len, FACT_NAMESAKES_LIMIT); i++)
        ask(read, "DescribeCluster", json_new_object("ClusterId", json_copy(json_get(namesakes->pdata[i], "Id")), NULL),
            "Cluster", ASK_COLLECT);
}

static void ask_subnets(Read *read)
{
    ask(read, "DescribeSubnets", NULL, "Subnets", ASK_NEEDED);
    ask(read, "DescribeRouteTables", NULL, "RouteTables", ASK_SIDE);
}

static void ask_security_groups(Read *read)
{
    ask(read, "DescribeSecurityGroups", NULL, "SecurityGroups", ASK_NEEDED);
}

/* By filter, since asking by name about a type that does not exist is an error. */
static void ask_instance_type(Read *read)
{
    ask(read, "DescribeInstanceTypes", filtered_by("instance-type", new_list(read->argument)), "InstanceTypes",
        ASK_NEEDED);
}

static void ask_instance_types(Read *read)
{
    ask(read, "DescribeInstanceTypes", NULL, "InstanceTypes", ASK_NEEDED);
}

static void ask_releases(Read *read)
{
    ask(read, "ListReleaseLabels", NULL, "ReleaseLabels", ASK_NEEDED);
}

static void ask_identity(Read *read)
{
    ask(read, "GetCallerIdentity", NULL, "", ASK_NEEDED);
}

static cJSON *make_identity(const cJSON *reads)
{
    return json_new_object("account", json_copy(json_get(reads, "Account")), "arn", json_copy(json_get(reads, "Arn")),
                           NULL);
}

static const Reader readers[] = {
    {"j-", {ask_cluster, ask_cluster_nodes}, fact_cluster, "Cluster"},
    {"i-", {ask_instance, ask_modifications}, fact_instance, "Reservations"},
    {"vol-", {ask_volume, ask_modifications}, fact_volume, "Volumes"},
    {FACT_TAGS "/", {ask_description}, fact_cluster, "Cluster"},
    {FACT_STEPS "/", {ask_steps}, fact_steps},
    {FACT_STEP "/", {ask_step}, fact_step},
    {FACT_NODES "/", {ask_nodes}, fact_nodes},
    {FACT_NODE_VOLUMES "/", {ask_nodes, ask_node_volumes, ask_modifications}, fact_node_volumes},
    {FACT_HDFS "/", {ask_hdfs}, fact_hdfs},
    {FACT_NAMESAKES "/", {ask_active_clusters, ask_namesakes}, fact_namesakes},
    {FACT_SUBNETS, {ask_subnets}, fact_subnets},
    {FACT_SECURITY_GROUPS, {ask_security_groups}, fact_security_groups},
    {FACT_INSTANCE_TYPES "/", {ask_instance_type}, fact_instance_types},
    {FACT_INSTANCE_TYPES, {ask_instance_types}, fact_instance_types},
    {FACT_RELEASES, {ask_releases}, fact_releases},
    {"identity", {ask_identity}, make_identity},
};

static void advance(Read *read)
{
    const Reader *reader = read->reader;
    if (read->round > 0 && reader->must_have && value_is_empty(json_member(read->reads, reader->must_have))) {
        g_autoptr(GError) error = new_not_found(read, NULL);
        finish(read, NULL, error);
        return;
    }
    while (!read->waiting && read->round < MOST_ROUNDS && reader->rounds[read->round])
        reader->rounds[read->round++](read);
    if (!read->waiting)
        finish(read, reader->make(read->reads), NULL);
}

static gboolean refuse_key(gpointer data)
{
    Read *read = data;
    read->idle = 0;
    g_autoptr(GError) error = NULL;
    error_set(&error, "%s is not the id of a cluster, an instance or a volume", read->argument);
    finish(read, NULL, error);
    return G_SOURCE_REMOVE;
}

Read *read_start(AwsClient *client, const char *key, bool background, ReadDone done, gpointer data)
{
    Read *read = g_new(Read, 1);
    *read = (Read){.client = client,
                   .background = background,
                   .done = done,
                   .data = data,
                   .reads = cJSON_CreateObject(),
                   .asks = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < G_N_ELEMENTS(readers) && !read->reader; i++)
        if (g_str_has_prefix(key, readers[i].prefix))
            read->reader = &readers[i];
    bool has_argument = read->reader && g_str_has_suffix(read->reader->prefix, "/");
    read->argument = g_strdup(has_argument ? key + strlen(read->reader->prefix) : key);
    if (read->reader)
        advance(read);
    else
        read->idle = g_idle_add(refuse_key, read);
    return read;
}

void read_cancel(Read *read)
{
    aws_cancel(read->client, read);
    g_clear_handle_id(&read->idle, g_source_remove);
    g_ptr_array_unref(read->asks);
    cJSON_Delete(read->reads);
    g_free(read->argument);
    g_free(read);
}
