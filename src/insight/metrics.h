/* CloudWatch's series for clusters and instances: what to ask GetMetricData, and how to read its reply. Times are
 * seconds since the epoch. */
#pragma once

#include "base/json.h"

typedef enum {
    METRIC_PERCENT = 1 << 0, /* else a count */
    METRIC_PEAKS = 1 << 1,   /* several points are summed up by their highest, and not by their mean */
} MetricFlags;

/* A table of them ends with a row that has no name. */
typedef struct {
    const char *name; /* CloudWatch's */
    const char *title;
    MetricFlags flags;
    double (*convert)(double value); /* NULL where it is shown as CloudWatch has it */
} Metric;

/* What is charted for a cluster or an instance; NULL for any other id. */
const Metric *metrics_of(const char *id);

typedef struct {
    gint64 start, end;
    int period; /* the seconds that a point stands for */
} MetricWindow;

/* The whole periods that make up the `span` seconds before `end`. */
MetricWindow metric_window(gint64 end, gint64 span);

/* The parameters that ask for each of metrics_of(id). The caller frees them. */
cJSON *metrics_query(const char *id, MetricWindow window);

/* Of double: a value for each period of `window`, and NAN where there is none. `index` counts in metrics_of(id).
 * The caller frees it. */
GArray *metrics_series(const cJSON *reply, const char *id, int index, MetricWindow window);

enum { IDLENESS_MOST_CLUSTERS = 300, IDLENESS_SPAN = 24 * 60 * 60 };

/* The parameters that ask how idle each of `clusters`, an array of ids, has been. The caller frees them. */
cJSON *idleness_query(const cJSON *clusters, gint64 now);
/* How long the cluster at `index` has been idle without a break, up to IDLENESS_SPAN: 0 if it is busy, and -1 if
 * CloudWatch has nothing recent. `now` is the query's. */
gint64 idleness_seconds(const cJSON *reply, int index, gint64 now);
