#include "show/items/overlay_assets.h"

#include <string.h>

#define BRIGHTNESS_SAMPLES 6 /* along each side of an overlay */

/* Gives the request for one screen, and its place there. The subject is empty for no overlay. */
typedef struct import_request request_fn(const void *source, const struct viewport *viewport,
                                         struct place *place);

static void set(struct overlay_assets *overlay, struct library *library,
                const struct screens *screens, request_fn *request_for, const void *source) {
    struct overlay_assets old = *overlay;
    *overlay = (struct overlay_assets){0};
    for (int i = 0; i < screens->count; i++) {
        const struct viewport *viewport = &screens->viewports[i];
        viewport_upright_size(viewport, &overlay->screens[i].width_px,
                              &overlay->screens[i].height_px);
        struct import_request request = request_for(source, viewport, &overlay->screens[i].place);
        if (!request.subject[0])
            break;
        overlay->entries[i] = library_acquire(library, &request);
    }
    overlay_assets_clear(&old, library);
}

/* ---- The overlays of a picture or model ---- */

struct item_overlay {
    const struct item *item;
    enum overlay_role role;
    enum placing placing;
    const char *subject;
};

const char *overlay_subject(const struct item *item, enum overlay_role role, const char *caption) {
    const char *const subjects[OVERLAY_COUNT] = {[OVERLAY_CAPTION] = caption,
                                                 [OVERLAY_LOGO] = item->logo.path,
                                                 [OVERLAY_QR] = item->qr,
                                                 [OVERLAY_PREVIOUS] =
                                                     item->needs.has_arrows ? "<" : "",
                                                 [OVERLAY_NEXT] = item->needs.has_arrows ? ">" : "",
                                                 [OVERLAY_HINT] = item->hint};
    return subjects[role];
}

static enum plate plate_for(const struct item *item, enum placing placing) {
    if (item->backdrop.path[0] || placing == PLACING_FULL)
        return item->text_color.is_given ? PLATE_ONE : PLATE_BOTH;
    /* An object that the user has aimed at or enlarged may reach behind the text. */
    return placing == PLACING_SHOWROOM && (!item->look.camera.is_auto || item->look.size > 1)
               ? PLATE_ONE
               : PLATE_NONE;
}

static struct import_request text_request(const struct item_overlay *own,
                                          const struct layout *layout) {
    const struct item *item = own->item;
    struct rect area = layout->overlays[own->role].area;
    bool is_hint = own->role == OVERLAY_HINT;
    uint32_t ink = item->text_color.is_given ? rgb_to_hex(item->text_color.color)
                                             : ink_for(item->look.background);
    bool is_confined = strchr(item->font.path, '/') && item->font.is_confined;
    return (struct import_request){
        IMPORT_CAPTION, area.width_px > 0 ? own->subject : "", is_confined ? item->root : NULL,
        .text = {.width_px = area.width_px,
                 .height_px = area.height_px,
                 .type_px = is_hint ? layout->hint_type_px : layout->type_px,
                 .ink = (int)ink,
                 .place = (int)(is_hint ? TEXT_CENTRED : layout->text_place),
                 .plate = (int)(is_hint ? PLATE_ONE : plate_for(item, own->placing)),
                 .font = item->font.path}};
}

static struct import_request item_request(const void *source, const struct viewport *viewport,
                                          struct place *place) {
    const struct item_overlay *own = source;
    struct layout layout = layout_for(&own->item->needs, own->placing, viewport);
    *place = layout.overlays[own->role];
    if (own->role == OVERLAY_CAPTION || own->role == OVERLAY_HINT)
        return text_request(own, &layout);
    bool is_logo = own->role == OVERLAY_LOGO;
    return (struct import_request){is_logo                   ? IMPORT_LOGO
                                   : own->role == OVERLAY_QR ? IMPORT_QR
                                                             : IMPORT_ARROW,
                                   own->subject,
                                   is_logo && own->item->logo.is_confined ? own->item->root : NULL,
                                   .box = {place->area.width_px, place->area.height_px, 0}};
}

void overlay_assets_set(struct overlay_assets *overlay, struct library *library,
                        const struct screens *screens, const struct item *item,
                        enum overlay_role role, enum placing placing, const char *caption) {
    set(overlay, library, screens, item_request,
        &(struct item_overlay){item, role, placing, overlay_subject(item, role, caption)});
}

/* ---- The backdrop and the notice ---- */

/* The backdrop has no place, as it fills the screen. */
static struct import_request backdrop_request(const void *source, const struct viewport *viewport,
                                              struct place *) {
    const struct item *item = source;
    struct import_request request = {IMPORT_BACKDROP, item->backdrop.path,
                                     item->backdrop.is_confined ? item->root : NULL,
                                     .box.background = (int)rgb_to_hex(item->look.background)};
    viewport_upright_size(viewport, &request.box.width_px, &request.box.height_px);
    return request;
}

void overlay_assets_set_backdrop(struct overlay_assets *overlay, struct library *library,
                                 const struct screens *screens, const struct item *item) {
    set(overlay, library, screens, backdrop_request, item);
}

static struct import_request notice_request(const void *source, const struct viewport *viewport,
                                            struct place *place) {
    struct import_request request = *(const struct import_request *)source;
    struct notice_layout layout = layout_for_notice(viewport);
    *place = layout.place;
    request.text.width_px = layout.width_px;
    request.text.height_px = place->area.height_px;
    request.text.type_px = layout.type_px;
    return request;
}

void overlay_assets_set_notice(struct overlay_assets *overlay, struct library *library,
                               const struct screens *screens, bool is_warning, const char *text,
                               const char *link) {
    set(overlay, library, screens, notice_request,
        &(struct import_request){is_warning ? IMPORT_WARNING : IMPORT_NOTICE, text,
                                 .text.link = link});
}

/* ---- Using them ---- */

void overlay_assets_clear(struct overlay_assets *overlay, struct library *library) {
    for (int i = 0; i < SCREENS_MAX; i++)
        library_release(library, overlay->entries[i]);
    *overlay = (struct overlay_assets){0};
}

bool overlay_assets_are_loading(const struct overlay_assets *overlay) {
    for (int i = 0; i < SCREENS_MAX && overlay->entries[i]; i++)
        if (entry_is_loading(overlay->entries[i]))
            return true;
    return false;
}

/* Returns -1 if the picture, which lies at rect, does not cover the point. */
static int brightness_in(const struct picture *picture, struct rect rect, int x_px, int y_px) {
    if (!picture || !rect_contains(rect, x_px, y_px))
        return -1;
    return picture->traits.brightness[(y_px - rect.top_px) * BRIGHTNESS_GRID / rect.height_px]
                                     [(x_px - rect.left_px) * BRIGHTNESS_GRID / rect.width_px];
}

static struct rgb color_behind(struct rect rect, const struct surroundings *around,
                               struct rect screen) {
    if (!around->backdrop && !around->full_picture)
        return around->background;
    int sum = 0, count = BRIGHTNESS_SAMPLES * BRIGHTNESS_SAMPLES;
    for (int i = 0; i < count; i++) {
        int x_px = rect.left_px +
                   (2 * (i % BRIGHTNESS_SAMPLES) + 1) * rect.width_px / (2 * BRIGHTNESS_SAMPLES);
        int y_px = rect.top_px +
                   (2 * (i / BRIGHTNESS_SAMPLES) + 1) * rect.height_px / (2 * BRIGHTNESS_SAMPLES);
        int value = brightness_in(around->full_picture, around->full_rect, x_px, y_px);
        value = value >= 0 ? value : brightness_in(around->backdrop, screen, x_px, y_px);
        sum += value >= 0 ? value : byte_from_share(rgb_brightness(around->background));
    }
    return rgb_from_hex(0x010101U * (uint32_t)(sum / count));
}

static bool is_lost_on(const struct picture *logo, struct rgb behind) {
    uint8_t value = byte_from_share(rgb_brightness(behind));
    return value >= logo->traits.lost_from && value <= logo->traits.lost_to;
}

/* A logo must also show while a full-screen picture has drawn back from behind it. */
static bool wants_second_form(const struct library_entry *entry, struct rect rect,
                              struct surroundings around, struct rect screen) {
    struct rgb behind = color_behind(rect, &around, screen);
    if (entry->request->kind == IMPORT_CAPTION)
        return ink_for(behind) == INK_DARK;
    around.full_picture = NULL;
    return is_lost_on(&entry->asset->picture, behind) ||
           is_lost_on(&entry->asset->picture, color_behind(rect, &around, screen));
}

struct overlay overlay_assets_for(const struct overlay_assets *overlay,
                                  const struct viewport *viewport,
                                  const struct surroundings *surroundings) {
    struct rect screen = {0};
    for (int i = 0; i < SCREENS_MAX && overlay->entries[i]; i++) {
        const struct library_entry *entry = overlay->entries[i];
        viewport_upright_size(viewport, &screen.width_px, &screen.height_px);
        if (!entry->asset || overlay->screens[i].width_px != screen.width_px ||
            overlay->screens[i].height_px != screen.height_px)
            continue;
        const struct picture *picture = &entry->asset->picture;
        bool has_two_forms = entry->request->kind == IMPORT_CAPTION
                                 ? entry->request->text.plate == PLATE_BOTH
                                 : picture->traits.lost_to > 0;
        int height_px = picture->height_px / (has_two_forms ? 2 : 1);
        struct rect rect = place_align(overlay->screens[i].place, picture->width_px, height_px);
        bool is_second =
            has_two_forms && surroundings && wants_second_form(entry, rect, *surroundings, screen);
        return (struct overlay){picture, is_second ? height_px : 0, rect};
    }
    return (struct overlay){0};
}
