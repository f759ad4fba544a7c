#include "aws/profiles.h"

#include "aws/ini.h"

#include <string.h>

/* Each maps a name to a section's values. */
struct Profiles {
    GHashTable *config;      /* the profiles of the config file */
    GHashTable *credentials; /* those of the credentials file */
    GHashTable *others;      /* by kind, a space and the name */
};

const char *profiles_variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static gboolean expand_match(const GMatchInfo *match, GString *result, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = g_getenv(name);
    g_string_append(result, value ? value : whole);
    return FALSE;
}

char *profiles_expand_path(const char *path)
{
    const char *home = profiles_variable("HOME") ? profiles_variable("HOME") : g_get_home_dir();
    g_autofree char *rooted = g_str_has_prefix(path, "~/") ? g_strconcat(home, path + 1, NULL) : g_strdup(path);
    if (!strchr(rooted, '$'))
        return g_steal_pointer(&rooted);
    g_autoptr(GRegex) variable = g_regex_new("\\$(?|(\\w+)|\\{(\\w+)\\})", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(variable, rooted, -1, 0, 0, expand_match, NULL, NULL);
}

static GHashTable *new_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
}

Profiles *profiles_new_empty(void)
{
    Profiles *profiles = g_rc_box_new(Profiles);
    *profiles = (Profiles){new_table(), new_table(), new_table()};
    return profiles;
}

static GPtrArray *read_file(const char *variable, const char *usual_path, GError **error)
{
    g_autofree char *path =
        profiles_expand_path(profiles_variable(variable) ? profiles_variable(variable) : usual_path);
    return ini_read(path, error);
}

/* As in the AWS CLI, a heading that is neither "default" nor two shell words is passed over. */
static void add_config_section(Profiles *profiles, const IniSection *section)
{
    g_auto(GStrv) words = NULL;
    int count = 0;
    if (g_str_equal(section->name, "default"))
        g_hash_table_insert(profiles->config, g_strdup("default"), g_hash_table_ref(section->values));
    if (!g_ascii_isalpha(section->name[0]) || !g_shell_parse_argv(section->name, &count, &words, NULL) || count != 2)
        return;
    if (g_str_equal(words[0], "profile"))
        g_hash_table_insert(profiles->config, g_strdup(words[1]), g_hash_table_ref(section->values));
    else
        g_hash_table_insert(profiles->others, g_strjoinv(" ", words), g_hash_table_ref(section->values));
}

Profiles *profiles_read(GError **error)
{
    g_autoptr(GPtrArray) config = read_file("AWS_CONFIG_FILE", "~/.aws/config", error);
    if (!config)
        return NULL;
    g_autoptr(GPtrArray) credentials = read_file("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials", error);
    if (!credentials)
        return NULL;
    Profiles *profiles = profiles_new_empty();
    for (guint i = 0; i < config->len; i++)
        add_config_section(profiles, config->pdata[i]);
    for (guint i = 0; i < credentials->len; i++) {
        const IniSection *section = credentials->pdata[i];
        g_hash_table_insert(profiles->credentials, g_strdup(section->name), g_hash_table_ref(section->values));
    }
    return profiles;
}

Profiles *profiles_ref(Profiles *profiles)
{
    return g_rc_box_acquire(profiles);
}

static void clear(gpointer data)
{
    Profiles *profiles = data;
    g_hash_table_unref(profiles->config);
    g_hash_table_unref(profiles->credentials);
    g_hash_table_unref(profiles->others);
}

void profiles_unref(Profiles *profiles)
{
    g_rc_box_release_full(profiles, clear);
}

GStrv profiles_names(const Profiles *profiles)
{
    g_autoptr(GList) all =
        g_list_concat(g_hash_table_get_keys(profiles->config), g_hash_table_get_keys(profiles->credentials));
    all = g_list_sort(all, (GCompareFunc)strcmp);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (GList *name = all; name; name = name->next)
        if (!name->prev || !g_str_equal(name->prev->data, name->data))
            g_strv_builder_add(names, name->data);
    return g_strv_builder_end(names);
}

bool profiles_has(const Profiles *profiles, const char *profile)
{
    return g_hash_table_contains(profiles->config, profile) || g_hash_table_contains(profiles->credentials, profile);
}

static const char *get(GHashTable *sections, const char *name, const char *key)
{
    GHashTable *values = g_hash_table_lookup(sections, name);
    const char *value = values ? g_hash_table_lookup(values, key) : NULL;
    return value && *value ? value : NULL;
}

const char *profiles_get(const Profiles *profiles, const char *profile, const char *key)
{
    const char *value = profiles_get_credential(profiles, profile, key);
    return value ? value : get(profiles->config, profile, key);
}

const char *profiles_get_credential(const Profiles *profiles, const char *profile, const char *key)
{
    return get(profiles->credentials, profile, key);
}

const char *profiles_get_other(const Profiles *profiles, const char *kind, const char *name, const char *key)
{
    g_autofree char *heading = g_strconcat(kind, " ", name, NULL);
    return get(profiles->others, heading, key);
}
