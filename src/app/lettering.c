#include "app/lettering.h"

void lettering_set(struct lettering *lettering, struct library *library, const char *text,
                   bool is_notice, const struct screens *screens) {
    struct lettering old = *lettering;
    *lettering = (struct lettering){0};
    for (int i = 0; text[0] && i < screens->count; i++) {
        int *size = lettering->sizes_px[i];
        scene_upright_size(&screens->viewports[i], &size[0], &size[1]);
        struct import_request request = import_request_text(text, is_notice, size[0], size[1]);
        lettering->entries[i] = library_borrow(library, &request);
    }
    for (int i = 0; i < SCREENS_MAX; i++)
        library_give_back(library, old.entries[i]);
}

bool lettering_is_ready(const struct lettering *lettering) {
    for (int i = 0; i < SCREENS_MAX && lettering->entries[i]; i++)
        if (lettering->entries[i]->is_pending)
            return false;
    return true;
}

void lettering_report(const struct lettering *lettering, struct problems *problems) {
    for (int i = 0; i < SCREENS_MAX; i++)
        library_report(lettering->entries[i], problems);
}

struct overlay lettering_for(const struct lettering *lettering, const struct viewport *viewport) {
    int width_px, height_px;
    scene_upright_size(viewport, &width_px, &height_px);
    for (int i = 0; i < SCREENS_MAX && lettering->entries[i]; i++) {
        const struct asset *asset = lettering->entries[i]->asset;
        if (asset && lettering->sizes_px[i][0] == width_px &&
            lettering->sizes_px[i][1] == height_px)
            return (struct overlay){&asset->picture, asset->picture.used_width_px,
                                    asset->picture.used_height_px};
    }
    return (struct overlay){0};
}
