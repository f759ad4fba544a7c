#include "spec/spec.h"

#include "base/error.h"
#include "spec/tables.h"

#include <string.h>

static const struct {
    const char *prefix;
    const Field *root;
} kinds[] = {
    [SPEC_CLUSTER] = {"j-", &cluster_root},
    [SPEC_INSTANCE] = {"i-", &instance_root},
    [SPEC_VOLUME] = {"vol-", &volume_root},
};

bool spec_kind_of(const char *id, SpecKind *kind, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *rest = g_str_has_prefix(id, kinds[i].prefix) ? id + strlen(kinds[i].prefix) : "";
        if (*rest && !rest[strspn(rest, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)]) {
            *kind = (SpecKind)i;
            return true;
        }
    }
    return error_set(error, "%s is not the id of a cluster (j-…), an instance (i-…) or a volume (vol-…)", id);
}

const Field *spec_root(SpecKind kind)
{
    return kinds[kind].root;
}

const Field *spec_root_of(const char *id)
{
    SpecKind kind = SPEC_CLUSTER;
    if (id)
        spec_kind_of(id, &kind, NULL);
    return spec_root(kind);
}

const char *spec_name(const cJSON *live)
{
    const char *name = json_text(live, json_member(live, "name") ? "name" : "tags.Name");
    return *name ? name : json_text(live, "id");
}

bool spec_uses_fleets(const cJSON *spec)
{
    field_each (row, &cluster_root)
        if ((row->flags & FIELD_FLEETS) && cJSON_IsObject(json_member(spec, row->key)))
            return true;
    return false;
}

void notice_add(cJSON *notices, const char *code, const char *path, const char *format, ...)
{
    if (!notices || cJSON_GetArraySize(notices) >= MOST_NOTICES)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    json_each (notice, notices)
        if (json_is(notice, "message", message) && json_is(notice, "path", path))
            return;
    json_append(notices, json_new_object("code", json_new_string(code), "path", json_new_string(path), "message",
                                         json_new_string(message), NULL));
}
