/* Under a cluster's folder EMR keeps steps/STEP/, containers/APPLICATION/CONTAINER/ and
 * node/INSTANCE/bootstrap-actions/NUMBER/. Where a listing is denied, the likeliest folder is still offered. */
#include "insight/log_finder.h"

#include <string.h>

#include "base/error.h"
#include "insight/log_search.h"
#include "insight/s3.h"

enum { MOST_PAGES = 10 };

/* Spark names its application in the first, MapReduce in the second, and a script in any. */
static const char *const naming_files[] = {"stderr", "syslog", "stdout", NULL};

struct LogFinder {
    AwsClient *client;
    LogKind kind;
    cJSON *cluster, *step;
    LogChanged changed;
    gpointer data;
    LogFinding finding;
    char *application;
    Log *log; /* the one of `naming_files` that is being searched */
    LogSearch *search;
    int file;
    char *parent;        /* the folder that is being listed… */
    GPtrArray *children; /* …and the names in it */
};

static void tell(LogFinder *finder)
{
    if (finder->changed)
        finder->changed(finder->data);
}

/* A step's own files go to its own log_uri, if it has one. */
static char *folder_uri(const LogFinder *finder, const char *kind, const char *name)
{
    const char *own = json_string(finder->step, "log_uri"), *common = json_string(finder->cluster, "log_uri");
    g_autofree char *path = g_build_path("/", json_text(finder->cluster, "id"), kind, name, "/", NULL);
    return s3_join(own && (!common || g_str_equal(kind, "steps")) ? own : common, path);
}

/* Takes both. */
static cJSON *new_folder(char *uri, char *label)
{
    cJSON *folder = json_new_object("id", json_new_string(uri), "label", json_new_string(label), NULL);
    g_free(uri);
    g_free(label);
    return folder;
}

static cJSON *step_folder(const LogFinder *finder)
{
    const char *id = json_text(finder->step, "id");
    return new_folder(folder_uri(finder, "steps", id), g_strdup(id));
}

static GStrv match_groups(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

/* Each attempt's first container is its application master, where the driver runs. True for one of those. */
static bool add_container(const LogFinder *finder, cJSON *folders, const char *name)
{
    g_auto(GStrv) parts = match_groups("^container_.*_0*(\\d+)_0*(\\d+)$", name);
    if (!parts)
        return false;
    bool is_driver = g_str_equal(parts[2], "1");
    char *label = is_driver ? g_strdup_printf("driver, attempt %s", parts[1])
                            : g_strdup_printf("container %s, attempt %s", parts[2], parts[1]);
    cJSON_InsertItemInArray(folders, is_driver ? 0 : G_MAXINT, new_folder(s3_join(finder->parent, name), label));
    return is_driver;
}

static cJSON *container_folders(const LogFinder *finder)
{
    cJSON *folders = cJSON_CreateArray();
    bool has_driver = false;
    for (guint i = 0; i < finder->children->len; i++)
        has_driver |= add_container(finder, folders, finder->children->pdata[i]);
    g_autofree char *usual = g_strdup_printf("container%s_01_000001", finder->application + strlen("application"));
    if (!has_driver)
        add_container(finder, folders, usual);
    return folders;
}

static cJSON *action_folder(const LogFinder *finder, const char *node, int number)
{
    g_autofree char *path = g_strdup_printf("%s/bootstrap-actions/%d", node, number);
    const cJSON *action = cJSON_GetArrayItem(json_member(finder->cluster, "bootstrap_action"), number - 1);
    const char *name = json_string(action, "name");
    return new_folder(s3_join(finder->parent, path),
                      g_strdup_printf("action %d%s%s on %s", number, name ? ", " : "", name ? name : "", node));
}

/* AWS's reason names the node and the action that failed. */
static cJSON *action_folders(const LogFinder *finder)
{
    cJSON *folders = cJSON_CreateArray();
    g_auto(GStrv) blamed =
        match_groups("(i-[0-9a-f]+).*bootstrap action (\\d{1,2})\\b", json_text(finder->cluster, "reason"));
    int blamed_number = blamed ? (int)g_ascii_strtoll(blamed[2], NULL, 10) : 0;
    if (blamed)
        json_append(folders, action_folder(finder, blamed[1], blamed_number));
    int count = cJSON_GetArraySize(json_member(finder->cluster, "bootstrap_action"));
    for (guint i = 0; i < finder->children->len; i++)
        for (int number = 1; number <= count; number++)
            if (!blamed || number != blamed_number || !g_str_equal(blamed[1], finder->children->pdata[i]))
                json_append(folders, action_folder(finder, finder->children->pdata[i], number));
    return folders;
}

static void on_page(const cJSON *page, gpointer data)
{
    json_each (child, json_member(page, "CommonPrefixes"))
        g_ptr_array_add(((LogFinder *)data)->children, g_path_get_basename(json_text(child, "Prefix")));
}

static void on_listed(G_GNUC_UNUSED cJSON *reply, const GError *error, gpointer data)
{
    LogFinder *finder = data;
    g_autoptr(cJSON) folders = finder->kind == LOGS_OF_DRIVER ? container_folders(finder) : action_folders(finder);
    if (error && !(json_first(folders) && g_error_matches(error, AWS_ERROR, AWS_ERROR_DENIED)))
        finder->finding.error = s3_explain(error, finder->parent);
    else if (json_first(folders))
        finder->finding.folders = g_steal_pointer(&folders);
    else
        aws_error_set(&finder->finding.error, AWS_ERROR_NOT_FOUND,
                      "No node has saved logs under %s. " LOG_UPLOAD_NOTE " A node that never started has none.",
                      finder->parent);
    tell(finder);
}

static void list_folder(LogFinder *finder, const char *kind, const char *name)
{
    finder->parent = folder_uri(finder, kind, name);
    g_autoptr(cJSON) params = s3_params(finder->parent, "Prefix");
    json_set(params, "Delimiter", json_new_string("/"));
    aws_send(finder->client, &(AwsRequest){"ListObjectsV2", params, .max_pages = MOST_PAGES, .page = on_page,
                                           .done = on_listed, .data = finder});
}

static void read_naming_file(LogFinder *finder);

static void on_application(gint64 start, gint64 end, gpointer data)
{
    LogFinder *finder = data;
    g_autoptr(Log) log = g_steal_pointer(&finder->log);
    const GError *error = log_status(log)->error;
    finder->search = NULL;
    if (start >= 0) {
        finder->application = g_string_free(log_text_read(log_text(log), start, end - start), FALSE);
        list_folder(finder, "containers", finder->application);
        return;
    }
    if (error && !log_text(log) && !g_error_matches(error, AWS_ERROR, AWS_ERROR_NOT_FOUND))
        finder->finding.error = g_error_copy(error);
    else if (naming_files[++finder->file])
        read_naming_file(finder);
    else
        aws_error_set(&finder->finding.error, AWS_ERROR_NOT_FOUND,
                      "The step's logs name no YARN application: it started none, or that part is not uploaded yet. "
                      "Read the step's own stderr.");
    tell(finder);
}

static void on_naming_file(gpointer data)
{
    LogFinder *finder = data;
    if (log_status(finder->log)->loading)
        return;
    g_autoptr(GRegex) pattern = log_pattern_of_application();
    finder->search = log_search_start(finder->log, pattern, 0, true, on_application, finder);
}

static void read_naming_file(LogFinder *finder)
{
    g_autoptr(cJSON) folder = step_folder(finder);
    g_autofree char *uri = log_file_uri(folder, naming_files[finder->file]);
    finder->log = log_new(finder->client, uri, on_naming_file, finder);
}

static bool check_subject(const LogFinder *finder, GError **error)
{
    if (finder->kind == LOGS_OF_BOOTSTRAP && !json_first(json_member(finder->cluster, "bootstrap_action")))
        return error_set(error, "This cluster has no bootstrap actions, so there are no logs of them. A step has logs "
                                "once it has started.");
    if (json_string(finder->step, "log_uri") || json_string(finder->cluster, "log_uri"))
        return true;
    return error_set(error,
                     "This cluster has no log folder (log_uri), so nothing goes to S3. %s To keep logs next time, "
                     "copy the cluster and give it a log folder.",
                     json_member(finder->cluster, "ended") ? "Its logs ended with its nodes."
                                                           : "Read them on the master node, under /mnt/var/log.");
}

LogFinder *log_finder_new(AwsClient *client, const LogSubject *subject, const char *application, LogChanged changed,
                          gpointer data)
{
    LogFinder *finder = g_new(LogFinder, 1);
    *finder = (LogFinder){client, subject->kind, json_copy(subject->cluster), json_copy(subject->step), changed, data};
    finder->application = g_strdup(application);
    finder->children = g_ptr_array_new_with_free_func(g_free);
    if (!check_subject(finder, &finder->finding.error))
        return finder;
    if (subject->kind == LOGS_OF_STEP)
        finder->finding.folders = json_new_array_of(step_folder(finder));
    else if (subject->kind == LOGS_OF_BOOTSTRAP)
        list_folder(finder, "node", "");
    else if (application)
        list_folder(finder, "containers", application);
    else
        read_naming_file(finder);
    return finder;
}

void log_finder_free(LogFinder *finder)
{
    aws_cancel(finder->client, finder);
    g_clear_pointer(&finder->search, log_search_cancel);
    g_clear_pointer(&finder->log, log_free);
    g_ptr_array_unref(finder->children);
    g_free(finder->parent);
    g_free(finder->application);
    g_clear_error(&finder->finding.error);
    cJSON_Delete(finder->finding.folders);
    cJSON_Delete(finder->step);
    cJSON_Delete(finder->cluster);
    g_free(finder);
}

const LogFinding *log_finder_finding(const LogFinder *finder)
{
    return &finder->finding;
}
