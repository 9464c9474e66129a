/* kmspin render: what would be on screen at a time, as a PNG, or from then on, as an animation. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "cli/preview.h"
#include "cli/preview_file.h"
#include "control/screenshot.h"

#define FORMATS ".png .gif .webp"
#define PREVIEW_LENGTH_MAX_S 3600

struct job {
    const struct options *options;
    struct settings settings;
    struct content content;
    struct offline_drawer *drawer;
    struct offline_show offline;
};

/* Writes opaque RGB. On failure an existing file is left as it was. */
static bool write_png(const char *path, const struct image *image, struct error *err) {
    size_t size;
    void *file = png_encode(image, &size, err);
    bool ok = file ? output_file_write(path, file, size, err) : error_prefix(err, "%s", path);
    free(file);
    return ok;
}

/* Only a single frame for a --date shows the screen as off. */
static bool is_closed(const struct job *job) {
    return job->options->has_date && !job->options->goto_name &&
           !path_is_preview(job->options->operand) &&
           !schedule_is_open(&job->settings.device.schedule, job->options->date_minute);
}

static bool draw_frame(const struct job *job, struct image *image, struct error *err) {
    if (!is_closed(job))
        return offline_drawer_draw(job->drawer, job->offline.show, job->options->time_ns, image,
                                   err);
    memset(image->pixels, 0, (size_t)image->width_px * (size_t)image->height_px * 4);
    return true;
}

static bool render(const struct job *job, struct error *err) {
    const char *path = job->options->operand;
    const struct viewport *viewport = &show_screens(job->offline.show)->viewports[0];
    struct image image = {viewport->width_px, viewport->height_px,
                          malloc((size_t)viewport->width_px * (size_t)viewport->height_px * 4)};
    if (!image.pixels)
        return error_system(err, ENOMEM, "cannot allocate a picture of that size");
    bool ok = path_is_preview(path)
                  ? preview_write(job->options, &job->offline, job->drawer, &image, err)
                  : draw_frame(job, &image, err) && write_png(path, &image, err);
    free(image.pixels);
    return ok;
}

static bool has_read(const struct library_entry *entry, const char *path) {
    struct flat_source source;
    for (size_t at = 0; entry->asset && flat_next_source(entry->asset->file.sources, &at, &source);)
        if (file_is_same(path, source.path))
            return true;
    return import_request_names_path(entry->request) && file_is_same(path, entry->request->subject);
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

static enum exit_status refuse_for_mistakes(const struct options *options) {
    log_error("%s was not written; correct the settings first", options->operand);
    return EXIT_BAD_USAGE;
}

static void explain_picture(const struct job *job) {
    const char *path = job->options->operand;
    if (is_input(path, &job->content, job->offline.library))
        log_warn("%s is inside the content folder, so it will be shown too; move it out", path);
    if (job->options->goto_name ||
        offline_log_dates_as_cause(&job->settings, offline_time(job->options).minute))
        return;
    if (is_closed(job))
        log_info("that is outside the opening hours, so the screen is off");
    else
        offline_show_log_if_blank(&job->offline);
}

static bool seek(const struct job *job) {
    const struct offline_show *offline = &job->offline;
    const struct options *options = job->options;
    if (!options->goto_name || !options->goto_name[0]) {
        show_seek(offline->show, options->time_ns, offline->waiter);
    } else if (!show_seek_file(offline->show, options->goto_name, offline->waiter)) {
        offline_show_log_problems(offline);
        log_error("the content has nothing called \"%s\" that can be shown", options->goto_name);
        return false;
    }
    return true;
}

/* With --goto, a mistake is reported and passed over, as it is by the service. */
static bool load_settings(const struct options *options, struct settings *settings) {
    return settings_load_strictly(&options->settings, settings) || options->goto_name;
}

static enum exit_status load_and_render(const struct job *job) {
    const struct offline_show *offline = &job->offline;
    if (!seek(job))
        return EXIT_FAILED;
    if (log_problems(show_problems(offline->show).in_settings) > 0 && !job->options->goto_name)
        return refuse_for_mistakes(job->options);
    bool is_over_input = is_input(job->options->operand, &job->content, offline->library);
    bool lacks_content = !job->options->goto_name && show_lacks_content(offline->show);
    struct error err;
    bool has_failed = !is_over_input && !lacks_content && !render(job, &err);
    /* Problems are logged last, because an animation loads more files as it goes. */
    offline_show_log_problems(offline);
    if (is_over_input)
        log_error("%s is also an input, and is left alone; name another file to write",
                  job->options->operand);
    else if (has_failed)
        log_error("%s", err.text);
    else if (!lacks_content)
        explain_picture(job);
    return is_over_input ? EXIT_BAD_USAGE : lacks_content || has_failed ? EXIT_FAILED : EXIT_DONE;
}

static bool choose_viewport(const struct job *job, struct viewport *viewport) {
    const struct options *options = job->options;
    bool is_preview = path_is_preview(options->operand);
    *viewport = offline_viewport(&job->settings, is_preview ? 640 : 1280, is_preview ? 360 : 720);
    if (options->width_px) {
        viewport->width_px = options->width_px;
        viewport->height_px = options->height_px;
    }
    if (is_preview && (int64_t)viewport->width_px * viewport->height_px > PREVIEW_PIXELS_MAX)
        log_error("--size is over the limit for an animation, which is the area of 3840x2160");
    else if (options->length_ns > PREVIEW_LENGTH_MAX_S * NS_PER_S)
        log_error("--seconds is over the limit for an animation, which is %d",
                  PREVIEW_LENGTH_MAX_S);
    else if (options->goto_name && (is_preview || options->time_ns))
        log_error("--goto draws one frame; name a file that ends in .png, and leave out --time");
    else if (!is_preview && options->length_ns)
        log_error("--seconds is for an animation; name a file that ends in .gif or .webp");
    else
        return true;
    return false;
}

static const char *quote_for(const char *word) {
    return strpbrk(word, " '&();") ? "\"" : "";
}

/* The advice swaps the two names only if the second name is free, as it may be a picture too. */
static void explain_order_of_names(const struct options *options) {
    const char *first = options->operand, *second = options->settings.content;
    bool is_swapped = second && path_has_extension(second, FORMATS) && access(second, F_OK) != 0;
    const char *out = is_swapped ? second : "preview.png";
    log_error("%s is left alone: the first name is the file to write, and only a .png, .gif or "
              ".webp file is replaced. To preview it, run: kmspin render %s%s%s %s%s%s",
              first, quote_for(out), out, quote_for(out), quote_for(first), first,
              quote_for(first));
}

enum exit_status command_render(const struct options *options) {
    if (!output_file_may_write(options->operand, FORMATS)) {
        explain_order_of_names(options);
        return EXIT_BAD_USAGE;
    }
    struct job job = {.options = options, .drawer = &(struct offline_drawer){0}};
    struct screens screens = {.count = 1};
    if (!load_settings(options, &job.settings))
        return refuse_for_mistakes(options);
    if (!choose_viewport(&job, &screens.viewports[0]))
        return EXIT_BAD_USAGE;
    struct error err;
    if (!offline_drawer_start(job.drawer, options, &job.settings.device, &err)) {
        log_error("%s", err.text);
        return EXIT_FAILED;
    }
    const struct gpu_info *info = gpu_info(job.drawer->gpu);
    log_debug("rendering on %s (%s)", info->renderer, info->version);
    screens.budget = info->budget;
    screens.budget.is_lean = false; /* there is no frame rate to keep up */

    struct uploader uploader = offline_drawer_uploader(job.drawer);
    settings_find_content(&options->settings, &job.settings, &job.content);
    job.offline = offline_show_start(options, &job.settings, &job.content, &uploader);
    show_set_screens(job.offline.show, &screens);
    enum exit_status status = load_and_render(&job);
    offline_show_end(&job.offline);
    offline_drawer_end(job.drawer);
    return status;
}
