#include "show/overlay_assets.h"

#include <string.h>

/* The notice's size, in shares of the screen. */
#define NOTICE_TYPE (1 / 42.0) /* of the shorter side */
#define NOTICE_WIDTH 0.94
#define NOTICE_HEIGHT 0.2

static enum plate plate_for(const struct item *item) {
    if (item->backdrop.path[0])
        return item->text_color.is_given ? PLATE_ONE : PLATE_BOTH;
    /* The object may then reach behind the text. */
    return !item->look.camera.is_auto || item->look.size > 1 ? PLATE_ONE : PLATE_NONE;
}

static struct import_options caption_options(const struct item *item, const struct layout *layout) {
    uint32_t ink = item->text_color.is_given ? rgb_to_hex(item->text_color.color)
                                             : ink_for(item->look.background);
    return (struct import_options){.width_px = layout->text.width_px,
                                   .height_px = layout->text.height_px,
                                   .color = (int)ink,
                                   .type_px = layout->type_px,
                                   .text_place = (int)layout->text_place,
                                   .plate = (int)plate_for(item)};
}

static struct import_request notice_request(struct overlay_wish wish, int width_px, int height_px) {
    struct import_request request = import_request_make(
        wish.kind, wish.subject, NULL,
        (struct import_options){(int)(width_px * NOTICE_WIDTH), (int)(height_px * NOTICE_HEIGHT),
                                .type_px = (int)(MIN_OF(width_px, height_px) * NOTICE_TYPE)});
    text_format(request.link, sizeof request.link, "%s", wish.link);
    return request;
}

static struct import_request request_for(struct overlay_wish wish, int width_px, int height_px) {
    const struct item *item = wish.item;
    if (!item)
        return notice_request(wish, width_px, height_px);
    struct layout layout = layout_make(&item->needs, width_px, height_px);
    struct import_options options;
    const struct item_file *file = NULL;
    if (wish.kind == IMPORT_CAPTION) {
        options = caption_options(item, &layout);
        file = strchr(item->font.path, '/') ? &item->font : NULL;
    } else if (wish.kind == IMPORT_BACKDROP) {
        options = (struct import_options){width_px, height_px,
                                          .color = (int)rgb_to_hex(item->look.background)};
        file = &item->backdrop;
    } else {
        struct rect place = wish.kind == IMPORT_LOGO ? layout.logo : layout.qr;
        options = (struct import_options){.width_px = place.width_px, .height_px = place.height_px};
        file = wish.kind == IMPORT_LOGO ? &item->logo : NULL;
    }
    struct import_request request = import_request_make(
        wish.kind, wish.subject, file && file->is_confined ? item->root : NULL, options);
    if (wish.kind == IMPORT_CAPTION)
        text_format(request.font, sizeof request.font, "%s", item->font.path);
    return request;
}

void overlay_assets_set(struct overlay_assets *overlay, struct library *library,
                        const struct screens *screens, struct overlay_wish wish) {
    struct overlay_assets old = *overlay;
    *overlay = (struct overlay_assets){0};
    for (int i = 0; wish.subject[0] && i < screens->count; i++) {
        int *width_px = &overlay->screens[i].width_px, *height_px = &overlay->screens[i].height_px;
        scene_upright_size(&screens->viewports[i], width_px, height_px);
        struct import_request request = request_for(wish, *width_px, *height_px);
        overlay->entries[i] = library_acquire(library, &request);
    }
    overlay_assets_clear(&old, library);
}

void overlay_assets_clear(struct overlay_assets *overlay, struct library *library) {
    for (int i = 0; i < SCREENS_MAX; i++)
        library_release(library, overlay->entries[i]);
    *overlay = (struct overlay_assets){0};
}

bool overlay_assets_are_loading(const struct overlay_assets *overlay) {
    for (int i = 0; i < SCREENS_MAX; i++)
        if (entry_is_loading(overlay->entries[i]))
            return true;
    return false;
}

struct overlay overlay_assets_for(const struct overlay_assets *overlay,
                                  const struct viewport *viewport, bool wants_dark_ink) {
    int width_px, height_px;
    for (int i = 0; i < SCREENS_MAX && overlay->entries[i]; i++) {
        const struct library_entry *entry = overlay->entries[i];
        scene_upright_size(viewport, &width_px, &height_px);
        if (!entry->asset || overlay->screens[i].width_px != width_px ||
            overlay->screens[i].height_px != height_px)
            continue;
        const struct picture *picture = &entry->asset->picture;
        bool has_both = entry->request.options.plate == PLATE_BOTH;
        height_px = picture->height_px / (has_both ? 2 : 1);
        return (struct overlay){picture, picture->width_px, height_px,
                                has_both && wants_dark_ink ? height_px : 0};
    }
    return (struct overlay){0};
}
