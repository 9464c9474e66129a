#include "control/board_facts.h"

#include "base/image.h"
#include "base/sensors.h"

static void copy_texts(json_object *from, json_object *to, const char *const *keys) {
    for (; *keys; keys++)
        json_set_text(to, *keys, json_get_text(from, *keys));
}

static void describe_system(json_object *status) {
    char path[PATH_MAX];
    json_object *release = json_object_from_file(image_path(IMAGE_RELEASE, path));
    if (!release)
        return;
    json_object *system = json_set_object(status, "system");
    copy_texts(release, system, (const char *const[]){"board", "version", "id", "packages", NULL});
    json_set_flag(system, "factory", !image_has(IMAGE_UPDATED_MARK));
    json_object *state = json_object_from_file(image_path(IMAGE_UPDATE_STATE, path)),
                *last = json_member(state, "last");
    if (last)
        copy_texts(last, json_set_object(system, "update"),
                   (const char *const[]){"state", "version", "id", "text", NULL});
    json_object_put(state);
    json_object_put(release);
}

void board_facts_add(json_object *status) {
    struct temperature temperature = sensors_temperature();
    if (temperature.is_known)
        json_set_number(status, "temperature_c", temperature.hottest_c);
    describe_system(status);
}
