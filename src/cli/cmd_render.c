/* kmspin render: what would be on screen at a time, as a PNG. */
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/offline_show.h"
#include "cli/png_file.h"
#include "render/capture.h"

static bool render(const struct options *options, struct gpu *gpu, const struct show *show,
                   struct error *err) {
    const struct viewport *viewport = &show_screens(show)->viewports[0];
    struct composition composition;
    show_compose(show, viewport, &composition);
    struct renderer *renderer = renderer_create();
    struct image image = {viewport->width_px, viewport->height_px,
                          malloc((size_t)viewport->width_px * (size_t)viewport->height_px * 4)};
    bool ok = image.pixels ? capture_frame(gpu, renderer, &composition, viewport, options->time_ns,
                                           &image, err)
                           : error_system(err, ENOMEM, "cannot hold a picture of that size");
    renderer_destroy(renderer);
    ok = ok && png_file_write(options->operand, &image, err);
    free(image.pixels);
    return ok;
}

static bool has_read(const struct library_entry *entry, const char *path) {
    struct flat_source source;
    for (size_t at = 0; entry->asset && flat_next_source(entry->asset->file.sources, &at, &source);)
        if (file_is_same(path, source.path))
            return true;
    return entry->request.kind != IMPORT_TEXT && file_is_same(path, entry->request.subject);
}

static bool is_input(const char *path, const struct content *content,
                     const struct library *library) {
    for (const struct library_entry *entry = NULL; (entry = library_next(library, entry));)
        if (has_read(entry, path))
            return true;
    return file_is_same(path, content->main_settings) ||
           (content->kind == CONTENT_FOLDER && path_name(path)[0] != '.' &&
            file_is_within(path, content->path));
}

static enum exit_status load_and_render(const struct options *options, struct gpu *gpu,
                                        const struct content *content,
                                        const struct offline_show *offline) {
    show_seek(offline->show, options->time_ns, offline->waiter);
    if (log_problems(show_problems(offline->show).in_settings) > 0)
        return EXIT_BAD_USAGE;
    offline_show_log_problems(offline);
    if (is_input(options->operand, content, offline->library)) {
        log_error("%s is also an input, and is left alone; name another file to write",
                  options->operand);
        return EXIT_BAD_USAGE;
    }
    if (show_lacks_content(offline->show))
        return EXIT_FAILED;
    struct error err;
    if (render(options, gpu, offline->show, &err))
        return EXIT_DONE;
    log_error("%s", err.text);
    return EXIT_FAILED;
}

enum exit_status command_render(const struct options *options) {
    struct settings settings;
    if (!settings_load_strictly(&options->settings, &settings))
        return EXIT_BAD_USAGE;
    struct error err;
    struct gpu *gpu = gpu_create_offscreen(&err);
    if (!gpu) {
        log_error("%s", err.text);
        return EXIT_FAILED;
    }
    const struct gpu_info *info = gpu_info(gpu);
    log_debug("rendering on %s (%s)", info->renderer, info->version);

    struct content content;
    settings_find_content(&options->settings, &settings, &content);
    struct offline_show offline = offline_show_start(&settings.item, &content);
    const struct output_wish *wish = &settings.device.display.every_output;
    struct viewport viewport = {options->width_px,
                                options->height_px,
                                wish->rotate == ROTATE_AUTO ? 0 : (int)wish->rotate,
                                wish->margin_percent,
                                wish->antialias != TOGGLE_OFF,
                                0};
    show_set_screens(
        offline.show,
        &(struct screens){{viewport}, 1, model_budget_for(info->renderer, info->is_software)});
    enum exit_status status = load_and_render(options, gpu, &content, &offline);
    offline_show_end(&offline);
    gpu_destroy(gpu);
    return status;
}
