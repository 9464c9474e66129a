/* kmspin selftest: walks up the graphics stack, and says where it breaks and what to try. */
#include "base/advice.h"
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/interruption.h"
#include "cli/measure.h"
#include "cli/pixel_check.h"
#include "cli/verdicts.h"
#include "kms/search.h"
#include "settings/load.h"

#define EXACT_ERROR 3 /* out of 255; a software renderer's 8-bit texture filter causes 2 */

struct selftest {
    struct settings settings;
    struct kms_search search;
    bool has_display;
    struct gpu *gpu;
    bool has_drawn;
    double worst_error;
};

static enum verdict skip(struct error *detail, const char *needed) {
    error_set(detail, "needs the %s check to pass", needed);
    return VERDICT_SKIP;
}

static struct kms_device *best_device(const struct selftest *test) {
    return test->search.count > 0 ? test->search.devices[test->search.best] : NULL;
}

static enum verdict check_device(struct selftest *test, struct error *detail) {
    kms_search_devices(&test->settings.device.display, NULL, &test->search);
    *detail = test->search.trouble;
    if (detail->text[0])
        return VERDICT_FAIL;
    error_set(detail, "%s (%s)", best_device(test)->path, best_device(test)->found.driver);
    return VERDICT_PASS;
}

static enum verdict check_kms(struct selftest *test, struct error *detail) {
    const struct kms_device *device = best_device(test);
    if (!device)
        return skip(detail, "device");
    struct kms_plan plan;
    kms_plan_make(&device->found, &test->settings.device.display, NULL, &plan);
    if (!kms_device_is_master(device)) {
        error_set(detail, "another program owns the display");
    } else if (plan.count == 0) {
        error_set(detail, "no display is connected");
    } else if (kms_plan_is_as_asked(&plan, &test->settings.device.display, detail)) {
        char mode[MODE_NAME_SIZE];
        mode_name(&plan.routes[0].mode, mode);
        error_set(detail, "%s at %s, %s modesetting", plan.routes[0].name, mode,
                  device->found.is_atomic ? "atomic" : "legacy");
        test->has_display = true;
    }
    return verdict_of(test->has_display);
}

static enum verdict check_egl(struct selftest *test, struct error *detail) {
    const struct kms_device *device = best_device(test);
    uint32_t formats[KMS_FORMATS_MAX];
    if (device)
        test->gpu = gpu_create_for_device(
            &(struct gpu_request){.device_fd = device->fd,
                                  .formats = formats,
                                  .format_count = kms_common_formats(&device->found, formats)},
            detail);
    else
        test->gpu = gpu_create_offscreen(detail);
    if (test->gpu)
        error_set(detail, "%s", gpu_info(test->gpu)->version);
    return verdict_of(test->gpu);
}

static enum verdict check_hardware(struct selftest *test, struct error *detail) {
    if (!test->gpu)
        return skip(detail, "egl");
    const struct gpu_info *info = gpu_info(test->gpu);
    error_set(detail, "%s%s%s", info->renderer, info->is_software ? " is software: " : "",
              info->why_software);
    return verdict_of(!info->is_software);
}

/* Drawing with each shader is the only proof: some drivers compile at the first draw. */
static enum verdict check_shaders(struct selftest *test, struct error *detail) {
    if (!test->gpu)
        return skip(detail, "egl");
    struct renderer *renderer = renderer_create();
    test->has_drawn = true;
    for (int view = 0; view < PIXEL_CHECK_BASIC_VIEWS && test->has_drawn; view++)
        test->has_drawn = pixel_check_run(test->gpu, renderer, view, &test->worst_error, detail);
    renderer_destroy(renderer);
    if (test->has_drawn)
        error_set(detail, "Phong and Blinn compile and draw");
    return verdict_of(test->has_drawn);
}

static enum verdict check_pixels(struct selftest *test, struct error *detail) {
    if (!test->has_drawn)
        return skip(detail, "shaders");
    bool passed = test->worst_error <= PIXEL_ERROR_ALLOWED;
    error_set(detail, "up to %.1f/255 from the formulas%s", test->worst_error,
              passed && test->worst_error > EXACT_ERROR ? ", as with 16-bit floats" : "");
    return verdict_of(passed);
}

static enum verdict check_pacing(struct selftest *test, struct error *detail) {
    gpu_destroy(test->gpu);
    kms_search_end(&test->search);
    if (!test->has_display || !test->gpu)
        return skip(detail, test->has_display ? "egl" : "kms");
    struct measurement *measurement = measurement_create(&test->settings.device.display);
    struct measurement_result result;
    bool ran = measurement_run(measurement, NULL, 2 * NS_PER_S, &result, detail);
    measurement_destroy(measurement);
    if (!ran)
        return VERDICT_FAIL;
    error_set(detail, "%.1f of %.1f flips a second, %d missed, paced by %s", result.times.fps,
              result.expected_fps, (int)result.missed,
              result.is_paced ? "vsync" : "a timer as the driver has no vsync");
    double share = result.times.fps / result.expected_fps;
    return verdict_of(share > 0.9 && share < 1.1 && result.recoveries == 0);
}

static const struct check {
    const char *name;
    enum verdict (*run)(struct selftest *test, struct error *detail);
    const char *advice;
    bool is_about_drivers;
} checks[] = {
    {"device", check_device,
     "look at 'ls -l /dev/dri' and 'dmesg | grep drm'; the user needs the video and render groups",
     true},
    {"kms", check_kms,
     "stop the service or the desktop; check the cable; 'kmspin displays' lists the connectors",
     false},
    {"egl", check_egl,
     "install the board's GL driver; EGL_LOG_LEVEL=debug shows what Mesa tries to load", true},
    {"hardware", check_hardware,
     "enable the GPU in the device tree, install its GL driver, and join the render group", true},
    {"shaders", check_shaders,
     "the shaders are plain GLSL ES 1.00, so update the GL driver, or report its message", true},
    {"pixels", check_pixels,
     "the GL driver draws wrongly: update it, and look at 'kmspin render out.png' for how", true},
    {"pacing", check_pacing,
     "stop other work; try a smaller display.mode or display.api=legacy; look for flip or vblank "
     "timeouts in dmesg",
     false},
};

enum exit_status command_selftest(const struct options *options) {
    static struct selftest test;
    if (!settings_load_strictly(&options->settings, &test.settings))
        return EXIT_BAD_USAGE;
    interruption_catch();
    struct verdicts verdicts = verdicts_start(options, COUNT_OF(checks));
    bool passed = true;
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        if (interruption_has_come()) {
            verdicts_add(&verdicts, check->name, VERDICT_FAIL, INTERRUPTED,
                         "let it run to its end");
            passed = false;
            continue;
        }
        struct error detail;
        enum verdict verdict = check->run(&test, &detail);
        passed &= verdict == VERDICT_PASS;
        verdicts_add(&verdicts, check->name, verdict, detail.text,
                     check->is_about_drivers ? advice_on_drivers(check->advice) : check->advice);
    }
    return verdicts_finish(&verdicts, passed);
}
