/* kmspin displays: probes once into JSON, and prints the JSON or a text made from it. */
#include <stdio.h>

#include "base/log.h"
#include "cli/commands.h"
#include "control/json.h"
#include "kms/search.h"
#include "settings/load.h"

static void describe_mode(json_object *out, const drmModeModeInfo *mode) {
    char name[MODE_NAME_SIZE];
    mode_name(mode, name);
    json_set_text(out, "name", name);
    json_set_count(out, "width", mode->hdisplay);
    json_set_count(out, "height", mode->vdisplay);
    json_set_number(out, "refresh_hz", mode_refresh_hz(mode));
    json_set_flag(out, "interlaced", mode->flags & DRM_MODE_FLAG_INTERLACE);
    json_set_flag(out, "preferred", mode->type & DRM_MODE_TYPE_PREFERRED);
}

static void describe_connector(json_object *out, const struct kms_connector *connector,
                               const struct kms_route *route, const char *why_unused) {
    json_set_text(out, "name", connector->name);
    json_set_text(out, "status",
                  connector->connection == DRM_MODE_CONNECTED      ? "connected"
                  : connector->connection == DRM_MODE_DISCONNECTED ? "disconnected"
                                                                   : "unknown");
    json_set_flag(out, "edid", connector->has_edid);
    json_set_flag(out, "chosen", route != NULL);
    char why[256];
    if (route)
        kms_route_why(route, why, sizeof why);
    json_set_text(out, "why", route ? why : why_unused);
    if (route) {
        describe_mode(json_set_object(out, "mode"), &route->mode);
        json_set_count(out, "rotate", 90L * route->quarter_turns);
    }
    json_object *modes = json_set_array(out, "modes");
    for (int i = 0; i < connector->mode_count; i++)
        describe_mode(json_append_object(modes), &connector->modes[i]);
}

static const char *why_device(enum kms_rank rank, bool chosen) {
    switch (rank) {
    case RANK_CONNECTED:
        return chosen ? "it has a display connected"
                      : "an earlier graphics device has a display too";
    case RANK_PERHAPS_CONNECTED:
        return "it may have a display connected";
    case RANK_FIRMWARE:
        return "it is the firmware's framebuffer, used until a real driver has a display";
    case RANK_DARK:
    case RANK_FIRMWARE_DARK:
        break;
    }
    return "it has no display to use";
}

/* Returns how many displays would be lit. */
static int describe_device(json_object *out, const struct kms_device *device, bool chosen,
                           const struct display_config *config) {
    const struct kms_snapshot *found = &device->found;
    json_set_text(out, "path", device->path);
    json_set_text(out, "driver", found->driver);
    json_set_text(out, "api", found->is_atomic ? "atomic" : "legacy");
    json_set_flag(out, "modifiers", found->takes_modifiers);
    json_set_flag(out, "in_use", !kms_device_is_master(device));
    json_set_flag(out, "chosen", chosen);
    json_set_text(out, "why", why_device(kms_rank_device(found, config), chosen));

    struct kms_plan plan = {0};
    if (chosen)
        kms_plan_make(found, config, NULL, &plan);
    json_object *connectors = json_set_array(out, "connectors");
    for (int i = 0; i < found->connector_count; i++) {
        const struct kms_connector *connector = &found->connectors[i];
        describe_connector(
            json_append_object(connectors), connector, kms_plan_route(&plan, connector->object.id),
            chosen ? kms_plan_why_unused(connector, config) : "another graphics device is used");
    }
    return plan.count;
}

static void print_connector(json_object *connector) {
    json_object *mode = json_member(connector, "mode");
    printf("  %s: %s; %s%s: %s\n", json_get_text(connector, "name"),
           json_get_text(connector, "status"), mode ? "chosen at " : "not used",
           json_get_text(mode, "name"), json_get_text(connector, "why"));
    size_t count = 0;
    for (; (mode = json_element(connector, "modes", count)); count++)
        printf("%s%s%s",
               count % 5 ? "  "
               : count   ? "\n    "
                         : "    ",
               json_get_text(mode, "name"), json_get_flag(mode, "preferred") ? " (preferred)" : "");
    if (count)
        putchar('\n');
}

static void print_devices(json_object *report) {
    json_object *device, *connector;
    for (size_t i = 0; (device = json_element(report, "cards", i)); i++) {
        printf("%s: %s, %s%s; %s: %s\n", json_get_text(device, "path"),
               json_get_text(device, "driver"), json_get_text(device, "api"),
               json_get_flag(device, "in_use") ? ", in use" : "",
               json_get_flag(device, "chosen") ? "chosen" : "not used",
               json_get_text(device, "why"));
        for (size_t j = 0; (connector = json_element(device, "connectors", j)); j++)
            print_connector(connector);
    }
}

enum exit_status command_displays(const struct options *options) {
    struct settings settings;
    if (!settings_load_strictly(&options->settings, &settings))
        log_warn("using the defaults for the settings that have mistakes");
    struct kms_search search;
    kms_search_devices(&settings.device.display, NULL, &search);

    /* search.best prefers a device of which we are master. That is ignored here, so that the device
     * that the running service uses is still reported as chosen. */
    int chosen = 0, lit = 0;
    for (int i = 1; i < search.count; i++)
        if (kms_rank_device(&search.devices[i]->found, &settings.device.display) >
            kms_rank_device(&search.devices[chosen]->found, &settings.device.display))
            chosen = i;
    json_object *report = json_object_new_object();
    json_object *devices = json_set_array(report, "cards");
    for (int i = 0; i < search.count; i++)
        lit += describe_device(json_append_object(devices), search.devices[i], i == chosen,
                               &settings.device.display);
    kms_search_end(&search);

    if (search.trouble.text[0]) {
        json_set_text(report, "problem", search.trouble.text);
        log_error("%s", search.trouble.text);
    } else if (lit == 0) {
        log_error("no display to use; check the cable and the screen's input");
    }
    if (options->format == FORMAT_JSON)
        json_print(report);
    else
        print_devices(report);
    json_object_put(report);
    return lit > 0 ? EXIT_DONE : EXIT_FAILED;
}
