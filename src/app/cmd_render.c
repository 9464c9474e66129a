/* kmspin render: what would be on screen at a time, as a PNG. */
#include <errno.h>
#include <stdlib.h>

#include "app/commands.h"
#include "app/png_file.h"
#include "app/settings.h"
#include "app/stage.h"
#include "app/still.h"
#include "base/file.h"
#include "base/log.h"

static bool render(const struct options *options, struct gpu *gpu, const struct stage *stage,
                   struct error *err) {
    const struct viewport *viewport = &stage->screens.viewports[0];
    struct staging staging;
    stage_staging(stage, viewport, &staging);
    struct renderer *renderer = renderer_create();
    struct image image = {viewport->width_px, viewport->height_px,
                          malloc((size_t)viewport->width_px * (size_t)viewport->height_px * 4)};
    bool ok = image.pixels
                  ? still_draw(gpu, renderer, &staging, viewport, options->time_ns, &image, err)
                  : error_system(err, ENOMEM, "cannot hold a picture of that size");
    renderer_destroy(renderer);
    ok = ok && png_file_write(options->operand, &image, err);
    free(image.pixels);
    return ok;
}

static bool is_input(const char *path, const struct options *options, const struct stage *stage) {
    return file_is_same(path, settings_path(options)) ||
           file_is_same(path, stage->content.source.path) || library_has_read(stage->library, path);
}

static enum exit_status load_and_render(const struct options *options, struct gpu *gpu,
                                        struct stage *stage) {
    stage_seek(stage, options->time_ns);
    if (log_problems(&stage->content.mistakes) > 0)
        return EXIT_BAD_USAGE;
    log_problems(&stage->content.problems);
    if (is_input(options->operand, options, stage)) {
        log_error("%s is also an input, and is left alone; name another file to write",
                  options->operand);
        return EXIT_BAD_USAGE;
    }
    if (stage_lacks_content(stage))
        return EXIT_FAILED;
    struct error err;
    if (render(options, gpu, stage, &err))
        return EXIT_DONE;
    log_error("%s", err.text);
    return EXIT_FAILED;
}

enum exit_status command_render(const struct options *options) {
    struct config config;
    struct problems mistakes = {0};
    settings_read(options, &config, &mistakes);
    int mistake_count = log_problems(&mistakes);
    problems_clear(&mistakes);
    if (mistake_count > 0)
        return EXIT_BAD_USAGE;
    struct error err;
    struct gpu *gpu = gpu_create_offscreen(&err);
    if (!gpu) {
        log_error("%s", err.text);
        return EXIT_FAILED;
    }
    const struct gpu_info *info = gpu_info(gpu);
    log_debug("rendering on %s (%s)", info->renderer, info->version);

    struct stage *stage = stage_create(options, NULL);
    stage_load(stage, &config, true);
    settings_finish(options, &config);
    const struct output_wish *wish = &config.display.every_output;
    struct viewport viewport = {options->width_px,
                                options->height_px,
                                wish->rotate == ROTATE_AUTO ? 0 : (int)wish->rotate,
                                wish->margin_percent,
                                wish->antialias != TOGGLE_OFF,
                                0};
    stage_set_screens(
        stage,
        &(struct screens){{viewport}, 1, model_budget_for(info->renderer, info->is_software)});
    enum exit_status status = load_and_render(options, gpu, stage);
    stage_destroy(stage);
    gpu_destroy(gpu);
    return status;
}
