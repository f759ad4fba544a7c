/* Application settings, as EMR merges them. */
#include "demo/emr.h"

cJSON *demo_configurations(const cJSON *base, const cJSON *asked)
{
    cJSON *merged = base ? json_copy(base) : cJSON_CreateArray();
    json_each (given, asked) {
        cJSON *entry = json_find(merged, "Classification", json_text(given, "Classification"));
        if (!entry)
            entry = json_append(merged, cJSON_CreateObject());
        demo_copy(entry, given, "Classification");
        cJSON *properties = json_ensure(entry, "Properties", cJSON_CreateObject);
        if (cJSON_IsObject(json_member(given, "Properties")))
            json_each (property, json_member(given, "Properties"))
                json_set(properties, property->string, json_copy(property));
        const cJSON *nested = json_member(given, "Configurations");
        if (json_first(nested))
            json_set(entry, "Configurations", demo_configurations(json_member(entry, "Configurations"), nested));
    }
    return merged;
}
