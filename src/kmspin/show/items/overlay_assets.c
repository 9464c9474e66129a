#include "show/items/overlay_assets.h"

#include <string.h>

static enum plate plate_for(const struct item *item) {
    if (item->backdrop.path[0])
        return item->text_color.is_given ? PLATE_ONE : PLATE_BOTH;
    /* An object that the user has aimed at or enlarged may reach behind the text. */
    return !item->look.camera.is_auto || item->look.size > 1 ? PLATE_ONE : PLATE_NONE;
}

static struct text_options caption_options(const struct item *item, const struct layout *layout) {
    uint32_t ink = item->text_color.is_given ? rgb_to_hex(item->text_color.color)
                                             : ink_for(item->look.background);
    return (struct text_options){.width_px = layout->text.area.width_px,
                                 .height_px = layout->text.area.height_px,
                                 .type_px = layout->type_px,
                                 .ink = (int)ink,
                                 .place = (int)layout->text_place,
                                 .plate = (int)plate_for(item),
                                 .font = item->font.path};
}

/* Also finds the overlay's place. The backdrop has none, as it fills the screen. */
static struct import_request request_for(struct overlay_source source,
                                         const struct viewport *viewport, struct place *place) {
    const struct item *item = source.item;
    struct layout layout = layout_for(item ? &item->needs : &(struct layout_needs){0}, viewport);
    struct import_request request = {.kind = source.kind, .subject = source.subject};
    bool is_confined = false;
    if (!item) {
        *place = layout.notice;
        request.text = (struct text_options){layout.notice_width_px, place->area.height_px,
                                             layout.notice_type_px, .link = source.link};
    } else if (source.kind == IMPORT_CAPTION) {
        *place = layout.text;
        request.text = caption_options(item, &layout);
        is_confined = strchr(item->font.path, '/') && item->font.is_confined;
    } else if (source.kind == IMPORT_BACKDROP) {
        viewport_upright_size(viewport, &request.box.width_px, &request.box.height_px);
        request.box.background = (int)rgb_to_hex(item->look.background);
        is_confined = item->backdrop.is_confined;
    } else {
        *place = source.kind == IMPORT_LOGO ? layout.logo : layout.qr;
        request.box = (struct box_options){place->area.width_px, place->area.height_px, 0};
        is_confined = source.kind == IMPORT_LOGO && item->logo.is_confined;
    }
    request.root = is_confined ? item->root : NULL;
    return request;
}

void overlay_assets_set(struct overlay_assets *overlay, struct library *library,
                        const struct screens *screens, struct overlay_source source) {
    struct overlay_assets old = *overlay;
    *overlay = (struct overlay_assets){0};
    for (int i = 0; source.subject[0] && i < screens->count; i++) {
        const struct viewport *viewport = &screens->viewports[i];
        viewport_upright_size(viewport, &overlay->screens[i].width_px,
                              &overlay->screens[i].height_px);
        struct import_request request = request_for(source, viewport, &overlay->screens[i].place);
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
        viewport_upright_size(viewport, &width_px, &height_px);
        if (!entry->asset || overlay->screens[i].width_px != width_px ||
            overlay->screens[i].height_px != height_px)
            continue;
        const struct picture *picture = &entry->asset->picture;
        bool has_both =
            entry->request->kind == IMPORT_CAPTION && entry->request->text.plate == PLATE_BOTH;
        height_px = picture->height_px / (has_both ? 2 : 1);
        return (struct overlay){
            picture, has_both && wants_dark_ink ? height_px : 0,
            place_align(overlay->screens[i].place, picture->width_px, height_px)};
    }
    return (struct overlay){0};
}
