#include "show/text_overlay.h"

void text_overlay_set(struct text_overlay *overlay, struct library *library, const char *text,
                      bool is_notice, const struct screens *screens) {
    struct text_overlay old = *overlay;
    *overlay = (struct text_overlay){0};
    for (int i = 0; text[0] && i < screens->count; i++) {
        struct import_options options = {.is_notice = is_notice};
        scene_upright_size(&screens->viewports[i], &options.screen_width_px,
                           &options.screen_height_px);
        struct import_request request = import_request_make(IMPORT_TEXT, text, NULL, options);
        overlay->entries[i] = library_acquire(library, &request);
    }
    text_overlay_clear(&old, library);
}

void text_overlay_clear(struct text_overlay *overlay, struct library *library) {
    for (int i = 0; i < SCREENS_MAX; i++)
        library_release(library, overlay->entries[i]);
    *overlay = (struct text_overlay){0};
}

struct overlay text_overlay_for(const struct text_overlay *overlay,
                                const struct viewport *viewport) {
    int width_px, height_px;
    for (int i = 0; i < SCREENS_MAX && overlay->entries[i]; i++) {
        const struct import_options *options = &overlay->entries[i]->request.options;
        const struct asset *asset = overlay->entries[i]->asset;
        scene_upright_size(viewport, &width_px, &height_px);
        if (asset && options->screen_width_px == width_px && options->screen_height_px == height_px)
            return (struct overlay){&asset->picture, asset->picture.used_width_px,
                                    asset->picture.used_height_px};
    }
    return (struct overlay){0};
}
