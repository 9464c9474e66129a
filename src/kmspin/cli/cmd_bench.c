/* kmspin bench: a fixed set of scenes on the real display, at full quality. */
#include <stdio.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/measure.h"
#include "control/json.h"
#include "daemon/status.h"
#include "settings/load.h"

#define SCENE_NS (4 * NS_PER_S)

static const struct bench_scene {
    const char *name;
    bool has_cube, is_textured;
    const char *settings[4];
} scenes[] = {
    {"background", false, false, {NULL}},
    {"phong-plain", true, false, {"material.shading=phong"}},
    {"phong", true, true, {"material.shading=phong"}},
    {"blinn", true, true, {"material.shading=blinn"}},
    {"blinn-fullscreen",
     true,
     true,
     {"material.shading=blinn", "camera.position=0 0 1.8", "camera.fov=30"}},
    {"showroom", true, true, {NULL}},
};

static void describe_start(json_object *report, const struct measurement *measurement,
                           const struct measurement_result *result, int64_t started_ns) {
    const struct gpu_info *info = gpu_info(measurement_report(measurement).gpu);
    char mode[MODE_NAME_SIZE];
    mode_name(&result->route.mode, mode);
    json_set_text(report, "renderer", info->renderer);
    json_set_flag(report, "software", info->is_software);
    json_set_text(report, "display", result->route.name);
    json_set_text(report, "mode", mode);
    json_set_number(report, "start_ms", (double)(result->first_frame_ns - started_ns) / NS_PER_MS);
}

static void print_report(json_object *report) {
    printf("%s%s; %s at %s\nstart to first GL frame: %.0f ms\n\n",
           json_get_text(report, "renderer"),
           json_get_flag(report, "software") ? " (SOFTWARE)" : "", json_get_text(report, "display"),
           json_get_text(report, "mode"), json_get_number(report, "start_ms"));
    printf("%-18s%8s%9s%9s%9s%8s\n", "scene", "fps", "p50 ms", "p95 ms", "p99 ms", "missed");
    json_object *row;
    for (size_t i = 0; (row = json_element(report, "scenes", i)); i++) {
        json_object *times = json_member(row, "frame_time_ms");
        printf("%-18s%8.1f%9.1f%9.1f%9.1f%8.0f\n", json_get_text(row, "name"),
               json_get_number(row, "fps"), json_get_number(times, "p50"),
               json_get_number(times, "p95"), json_get_number(times, "p99"),
               json_get_number(row, "missed_flips"));
    }
}

enum exit_status command_bench(const struct options *options) {
    int64_t started_ns = clock_now_ns();
    struct settings settings;
    if (!settings_load_strictly(&options->settings, &settings))
        return EXIT_BAD_USAGE;
    json_object *report = json_object_new_object(), *rows = json_object_new_array();
    struct measurement *measurement = measurement_create(&settings.device.display);
    struct error err;
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(scenes); i++) {
        struct scene scene = measurement_scene(scenes[i].settings, scenes[i].is_textured);
        struct measurement_result result;
        if (!(ok = measurement_run(measurement, scenes[i].has_cube ? &scene : NULL, SCENE_NS,
                                   &result, &err)))
            break;
        if (i == 0)
            describe_start(report, measurement, &result, started_ns);
        json_object *row = json_append_object(rows);
        json_set_text(row, "name", scenes[i].name);
        json_set_number(row, "fps", result.times.fps);
        json_set_count(row, "frames", (int64_t)result.frames);
        json_set_count(row, "missed_flips", (int64_t)result.missed);
        json_set_frame_times(row, &result.times);
    }
    measurement_destroy(measurement);
    json_object_object_add(report, "scenes", rows);
    if (!ok)
        log_error("cannot run the benchmark: %s", err.text);
    else if (options->format == FORMAT_JSON)
        json_print(report);
    else
        print_report(report);
    json_object_put(report);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
