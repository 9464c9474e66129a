/* Posters: ready-made first frames, which need no GPU. */
#include <drm_fourcc.h>

#include "display/state.h"
#include "kms/framebuffer.h"

void poster_light_outputs(struct display *display) {
    uint32_t formats[KMS_FORMATS_MAX];
    /* A legacy flip cannot change the pixel format, so a poster helps only where the GPU will draw
     * in the poster's format. */
    if (kms_common_formats(&display->device->found, formats) == 0 ||
        formats[0] != DRM_FORMAT_XRGB8888)
        return;
    for (int i = 0; i < display->output_count; i++)
        output_try_poster(display->outputs[i], &display->painter);
}

static bool leave_posters(struct display *display, struct error *err) {
    if (display->output_count == 0)
        return error_set(err, "%s", display->trouble.text);
    if (!kms_fb_can_leave(display->device))
        return error_set(err, "leaving a picture on screen after exit needs Linux 6.8 or later");
    poster_light_outputs(display);
    bool any = false;
    for (int i = 0; i < display->output_count; i++) {
        any |= display->outputs[i]->had_poster;
        kms_fb_leave(display->device, &display->outputs[i]->chain.shown.frame.fb_id);
    }
    return any || error_set(err, "no first frame is kept for these settings, files and displays");
}

bool display_leave_posters(const struct display_config *config, const struct painter *painter,
                           struct error *err) {
    struct display display = {.config = *config, .painter = *painter, .is_on = true};
    scan_run(&display);
    bool ok = leave_posters(&display, err);
    scan_close_device(&display, false);
    return ok;
}
