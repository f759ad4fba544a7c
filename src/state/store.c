#include "state/store.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { STORE_VERSION = 1 };

static bool uses_demo;

void store_use_demo(bool demo)
{
    uses_demo = demo;
}

bool store_is_demo(void)
{
    return uses_demo;
}

char *store_folder(const char *name)
{
    g_autofree char *relative = g_build_filename(uses_demo ? "demo" : "", name, NULL);
    return file_state_path(relative);
}

char *store_file(const char *folder, const char *name)
{
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    return g_strdup_printf("%s/%s.json", folder, escaped);
}

static bool check_version(const char *path, const cJSON *document, GError **error)
{
    int version = json_int(document, "version");
    return version <= STORE_VERSION ||
           error_set(error, "%s was written by a newer emrald (version %d; this one reads %d): upgrade emrald", path,
                     version, STORE_VERSION);
}

static bool may_replace(const char *path, GError **error)
{
    g_autoptr(cJSON) old = json_read_file(path, NULL);
    return check_version(path, old, error);
}

cJSON *store_read_all(const char *folder, gint64 since, GError **error)
{
    g_autoptr(cJSON) documents = cJSON_CreateArray();
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&documents);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return NULL;
    for (const char *name; (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (!g_str_has_suffix(name, ".json") || g_stat(path, &status) != 0 || status.st_mtime < since)
            continue;
        g_autoptr(cJSON) document = json_read_file(path, NULL);
        if (!check_version(path, document, error))
            return NULL;
        if (json_int(document, "version") == STORE_VERSION)
            json_append(documents, g_steal_pointer(&document));
        else
            g_debug("passing over %s, which is damaged", path);
    }
    return g_steal_pointer(&documents);
}

bool store_write(const char *path, const cJSON *document, GError **error)
{
    g_autoptr(cJSON) versioned = json_copy(document);
    json_set(versioned, "version", cJSON_CreateNumber(STORE_VERSION));
    g_autofree char *text = json_print_compact(versioned);
    return may_replace(path, error) && file_write_private(path, text, error);
}

bool store_remove(const char *path, GError **error)
{
    if (!may_replace(path, error))
        return false;
    return g_unlink(path) == 0 || errno == ENOENT || error_set(error, "cannot remove %s: %s", path, g_strerror(errno));
}
