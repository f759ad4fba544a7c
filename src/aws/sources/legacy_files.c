/* Keys in the files of AWS's first tools, which the AWS CLI still reads: AWS_CREDENTIAL_FILE and boto's. */
#include "aws/sources/sources.h"

#include "aws/ini.h"
#include "aws/wipe.h"
#include "base/file.h"

typedef struct {
    const char *variable;
    const char *path;    /* where the variable is unset */
    const char *heading; /* what to put before a file that has none */
    const char *id_key, *secret_key;
} LegacyFile;

static const LegacyFile files[] = {
    {"AWS_CREDENTIAL_FILE", NULL, "[Credentials]\n", "awsaccesskeyid", "awssecretkey"},
    {"BOTO_CONFIG", "/etc/boto.cfg", "", "aws_access_key_id", "aws_secret_access_key"},
    {"BOTO_CONFIG", "~/.boto", "", "aws_access_key_id", "aws_secret_access_key"},
};

static const char *path_of(const LegacyFile *file)
{
    return profiles_variable(file->variable) ? profiles_variable(file->variable) : file->path;
}

/* A reference to the values of its [Credentials], or NULL unless they hold a key. */
static GHashTable *read_keys(const LegacyFile *file)
{
    g_autofree char *path = path_of(file) ? profiles_expand_path(path_of(file)) : NULL;
    g_autoptr(WipedText) text = path ? file_read_text(path, NULL) : NULL;
    g_autoptr(WipedText) headed = g_strconcat(file->heading, text, NULL);
    g_autoptr(GPtrArray) sections = ini_parse(headed, NULL);
    for (guint i = 0; sections && i < sections->len; i++) {
        const IniSection *section = sections->pdata[i];
        if (g_str_equal(section->name, "Credentials") && g_hash_table_contains(section->values, file->id_key))
            return g_hash_table_ref(section->values);
    }
    return NULL;
}

/* The first file with a key, else the last. */
static const LegacyFile *find_file(GHashTable **keys)
{
    const LegacyFile *file = files;
    while (!(*keys = read_keys(file)) && file + 1 < files + G_N_ELEMENTS(files))
        file++;
    return file;
}

static bool is_configured(G_GNUC_UNUSED const Lookup *lookup)
{
    g_autoptr(GHashTable) keys = NULL;
    find_file(&keys);
    return keys != NULL;
}

static void fetch(Lookup *lookup)
{
    g_autoptr(GHashTable) keys = NULL;
    g_autoptr(GError) error = NULL;
    const LegacyFile *file = find_file(&keys);
    const char *id = keys ? g_hash_table_lookup(keys, file->id_key) : NULL;
    const char *secret = keys ? g_hash_table_lookup(keys, file->secret_key) : NULL;
    lookup_describe(lookup, g_strdup(path_of(file)), g_strdup("renew the keys in that file"));
    lookup_deliver(lookup, credentials_new(id, secret, NULL, 0, &error), &error);
}

const Source source_legacy_files = {is_configured, fetch};
