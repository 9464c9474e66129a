#include <errno.h>
#include <stdlib.h>

#include "app/commands.h"
#include "app/png_file.h"
#include "app/settings.h"
#include "app/stage.h"
#include "app/still.h"
#include "base/file.h"
#include "base/log.h"

static bool render(const struct options *options, const struct output_wish *wish,
                   const struct scene *scene, struct error *err) {
    struct viewport viewport = {options->width_px, options->height_px,
                                wish->rotate == ROTATE_AUTO ? 0 : (int)wish->rotate,
                                wish->margin_percent, wish->antialias != TOGGLE_OFF};
    struct gpu *gpu = gpu_create_offscreen(err);
    if (!gpu)
        return false;
    log_debug("rendering on %s (%s)", gpu_info(gpu)->renderer, gpu_info(gpu)->version);
    struct renderer *renderer = renderer_create();
    struct image image = {viewport.width_px, viewport.height_px,
                          malloc((size_t)viewport.width_px * (size_t)viewport.height_px * 4)};
    bool ok = image.pixels
                  ? still_draw(gpu, renderer, scene, &viewport, options->time_ns, &image, err)
                  : error_system(err, ENOMEM, "cannot hold a picture of that size");
    renderer_destroy(renderer);
    gpu_destroy(gpu);
    ok = ok && png_file_write(options->operand, &image, err);
    free(image.pixels);
    return ok;
}

static bool would_overwrite_input(const struct options *options, const struct config *config) {
    const char *out = options->operand;
    bool same = file_is_same(out, settings_path(options)) ||
                file_is_same(out, options->content ? options->content : config->content_path) ||
                file_is_same(out, config->texture.path);
    for (int face = 0; face < FACE_COUNT; face++)
        same |= file_is_same(out, config->faces[face].path);
    return same;
}

enum exit_status command_render(const struct options *options) {
    struct config config;
    if (!settings_load_strictly(options, &config))
        return EXIT_BAD_USAGE;
    if (would_overwrite_input(options, &config)) {
        log_error("%s is also an input, and is left alone; name another file to write",
                  options->operand);
        return EXIT_BAD_USAGE;
    }
    struct stage *stage = stage_create(options, NULL);
    stage_load(stage, &config);
    stage_finish_loading(stage);
    bool ok = stage_problems(stage)->count == 0;
    struct error err;
    if (ok && !(ok = render(options, &config.display.every_output, stage_scene(stage), &err)))
        log_error("%s", err.text);
    stage_destroy(stage);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
