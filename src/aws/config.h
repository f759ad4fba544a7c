/* A client's settings, each from the first that has it: an option, a variable, the profile. */
#pragma once

#include "aws/client.h"
#include "aws/profiles.h"

typedef struct {
    Profiles *profiles;
    char *profile;
    bool profile_is_option; /* which sets the environment's keys aside */
    char *region;           /* NULL until the instance metadata service has told it */
    char *endpoint_url;     /* the option */
    char *ca_bundle;
    bool demo;
} Config;

Config *config_new(const AwsOptions *options, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* The variable, else the profile's key; either may be NULL. Borrowed; NULL when neither is set. */
const char *config_get(const Config *config, const char *variable, const char *key);
bool config_is_true(const Config *config, const char *variable, const char *key);

bool config_may_ask_metadata(const Config *config);

/* A region goes into host names and headers, so it may hold only letters, digits and hyphens. */
bool config_check_region(const char *region, GError **error);

/* Says that there is no region and how to give one. Returns false. */
bool config_fail_without_region(const Config *config, GError **error);
