#include "insight/metrics.h"

#include <math.h>

#include "spec/spec.h"

/* EMR reports every five minutes, and a point can take a few more periods to show. */
enum { LEAST_PERIOD = 300, MOST_POINTS = 360, LATE_PERIODS = 4, WHOLE = 100 };

static double rest_of(double percent)
{
    return WHOLE - percent;
}

static double as_percent(double share)
{
    return WHOLE * share;
}

/* TotalNodesRunning exists only under managed scaling, so the nodes are YARN's count. */
static const Metric cluster_metrics[] = {
    {"YARNMemoryAvailablePercentage", "YARN memory used", METRIC_PERCENT, rest_of},
    {"ContainerPending", "Pending containers", METRIC_PEAKS},
    {"HDFSUtilization", "HDFS used", METRIC_PERCENT | METRIC_PEAKS},
    {"IsIdle", "Time idle", METRIC_PERCENT, as_percent},
    {"MRActiveNodes", "Running workers", METRIC_PEAKS},
    {"MRUnhealthyNodes", "Unhealthy workers", METRIC_PEAKS},
    {0},
};

static const Metric instance_metrics[] = {{"CPUUtilization", "CPU used", METRIC_PERCENT}, {0}};

static bool is_cluster(const char *id)
{
    return spec_root_of(id) == spec_root(SPEC_CLUSTER);
}

const Metric *metrics_of(const char *id)
{
    SpecKind kind;
    if (!id || !spec_kind_of(id, &kind, NULL) || kind == SPEC_VOLUME)
        return NULL;
    return kind == SPEC_CLUSTER ? cluster_metrics : instance_metrics;
}

MetricWindow metric_window(gint64 end, gint64 span)
{
    gint64 finest = (gint64)LEAST_PERIOD * MOST_POINTS;
    int period = (int)((span + finest - 1) / finest) * LEAST_PERIOD;
    end += period - 1 - (end + period - 1) % period;
    return (MetricWindow){end - span / period * period, end, period};
}

static cJSON *new_query(MetricWindow window)
{
    return json_new_object("StartTime", cJSON_CreateNumber((double)window.start), "EndTime",
                           cJSON_CreateNumber((double)window.end), "MetricDataQueries", cJSON_CreateArray(), NULL);
}

static char *result_id(int index)
{
    return g_strdup_printf("m%d", index);
}

static void ask_for(cJSON *query, const char *id, const char *name, const char *statistic, int period)
{
    cJSON *asked = json_member(query, "MetricDataQueries");
    g_autofree char *result = result_id(cJSON_GetArraySize(asked));
    cJSON *dimension = json_new_object("Name", json_new_string(is_cluster(id) ? "JobFlowId" : "InstanceId"), "Value",
                                       json_new_string(id), NULL);
    cJSON *metric =
        json_new_object("Namespace", json_new_string(is_cluster(id) ? "AWS/ElasticMapReduce" : "AWS/EC2"), "MetricName",
                        json_new_string(name), "Dimensions", json_new_array_of(dimension), NULL);
    cJSON *stat = json_new_object("Metric", metric, "Period", cJSON_CreateNumber(period), "Stat",
                                  json_new_string(statistic), NULL);
    json_append(asked, json_new_object("Id", json_new_string(result), "MetricStat", stat, NULL));
}

cJSON *metrics_query(const char *id, MetricWindow window)
{
    cJSON *query = new_query(window);
    for (const Metric *metric = metrics_of(id); metric->name; metric++)
        ask_for(query, id, metric->name, metric->flags & METRIC_PEAKS ? "Maximum" : "Average", window.period);
    return query;
}

static void place_points(GArray *series, const cJSON *result, MetricWindow window)
{
    const cJSON *value = json_first(json_member(result, "Values"));
    for (const cJSON *time = json_first(json_member(result, "Timestamps")); time && value;
         time = time->next, value = value->next) {
        double at = (json_number(time, "") - (double)window.start) / window.period;
        if (at >= 0 && at < series->len && cJSON_IsNumber(value) && isfinite(value->valuedouble))
            g_array_index(series, double, (guint)at) = value->valuedouble;
    }
}

/* A series that runs over several pages has a result in each. */
static GArray *read_series(const cJSON *reply, int index, MetricWindow window)
{
    GArray *series = g_array_new(FALSE, FALSE, sizeof(double));
    for (gint64 time = window.start; time < window.end; time += window.period)
        g_array_append_vals(series, &(double){NAN}, 1);
    g_autofree char *id = result_id(index);
    json_each (result, json_member(reply, "MetricDataResults"))
        if (json_is(result, "Id", id))
            place_points(series, result, window);
    return series;
}

GArray *metrics_series(const cJSON *reply, const char *id, int index, MetricWindow window)
{
    const Metric *metric = &metrics_of(id)[index];
    GArray *series = read_series(reply, index, window);
    for (guint i = 0; metric->convert && i < series->len; i++)
        g_array_index(series, double, i) = metric->convert(g_array_index(series, double, i));
    return series;
}

cJSON *idleness_query(const cJSON *clusters, gint64 now)
{
    MetricWindow window = metric_window(now, IDLENESS_SPAN);
    cJSON *query = new_query(window);
    json_each (id, clusters)
        ask_for(query, json_text(id, ""), "IsIdle", "Minimum", window.period);
    return query;
}

gint64 idleness_seconds(const cJSON *reply, int index, gint64 now)
{
    MetricWindow window = metric_window(now, IDLENESS_SPAN);
    g_autoptr(GArray) series = read_series(reply, index, window);
    int last = (int)series->len - 1;
    while (isnan(g_array_index(series, double, last)))
        if ((int)series->len - last-- > LATE_PERIODS)
            return -1;
    int first = last;
    while (first >= 0 && g_array_index(series, double, first) >= 1)
        first--;
    return first < 0 ? IDLENESS_SPAN : (gint64)(last - first) * window.period;
}
