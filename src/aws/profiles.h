/* The two shared files, merged. Every string that is read from them is borrowed, and NULL when absent or empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Profiles Profiles;

/* Each gives the caller one reference. */
Profiles *profiles_read(GError **error);
Profiles *profiles_new_empty(void);
Profiles *profiles_ref(Profiles *profiles);
void profiles_unref(Profiles *profiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profiles, profiles_unref)

/* Sorted; the caller frees them. */
GStrv profiles_names(const Profiles *profiles);
bool profiles_has(const Profiles *profiles, const char *profile);

/* From either file; the credentials file wins. */
const char *profiles_get(const Profiles *profiles, const char *profile, const char *key);
const char *profiles_get_credential(const Profiles *profiles, const char *profile, const char *key);
/* From [`kind` `name`] in the config file, as in [sso-session work]. */
const char *profiles_get_other(const Profiles *profiles, const char *kind, const char *name, const char *key);

/* A variable of the environment; NULL when it is unset or empty. */
const char *profiles_variable(const char *name);

/* `path` with a leading ~ and each $VARIABLE expanded; the caller frees it. */
char *profiles_expand_path(const char *path);
