#include "show/item_assets.h"

#include <math.h>
#include <stdlib.h>

#include "scene/stops.h"

#define UNSEEN UINT64_MAX
#define TEXTURE_SIDE_MIN_PX 512
#define ENLARGING_ALLOWED 0.95 /* rather than double a texture for the last few pixels */

/* ---- Requests ---- */

/* Few sizes, so that most changes of screen find the picture in the cache. */
static int texture_side_px(double shown_px, int least_px) {
    int side_px = least_px;
    while (side_px < shown_px && side_px < FACE_SIDE_MAX_PX)
        side_px *= 2;
    return side_px;
}

static struct import_options face_options(const struct item_assets *assets, enum face face) {
    const struct look *look = &assets->item.look;
    bool is_classic = look_is_classic(look);
    double longer_px = assets->detail_px * (is_classic ? 1 : ENLARGING_ALLOWED);
    double width_px = longer_px * fmin(look->aspect, 1);
    double aspect = face < SIDE_COUNT ? look->aspect : 1;
    int least_px = is_classic ? FACE_SIDE_MAX_PX / 2 : TEXTURE_SIDE_MIN_PX;
    return (struct import_options){
        texture_side_px(width_px, least_px), texture_side_px(width_px / aspect, least_px),
        (int)assets->item.fit, (int)lround(aspect * ASPECT_ONE), .is_classic = is_classic};
}

static void set_overlay(struct item_assets *assets, struct overlay_assets *overlay,
                        enum import_kind kind, const char *subject) {
    overlay_assets_set(overlay, assets->library, &assets->screens,
                       (struct overlay_wish){kind, subject, .item = &assets->item});
}

static void acquire_face(struct item_assets *assets, enum face face, const char *path,
                         bool is_confined, struct slot *slot) {
    struct import_request request = import_request_make(
        IMPORT_FACE, path, is_confined ? assets->item.root : NULL, face_options(assets, face));
    assets->seen_version = UNSEEN; /* the entry may have its result already */
    slot->entry = library_acquire(assets->library, &request);
}

void item_assets_acquire(struct item_assets *assets, const struct catalog_picture *picture,
                         enum face face, struct slot *slot) {
    acquire_face(assets, face, picture->path, true, slot);
    set_overlay(assets, &slot->caption, IMPORT_CAPTION, item_caption_of(&assets->item, picture));
}

void item_assets_release(struct item_assets *assets, struct slot *slot) {
    library_release(assets->library, slot->entry);
    slot->entry = NULL;
    overlay_assets_clear(&slot->caption, assets->library);
}

static int thousandths_of_degree(double radians) {
    return (int)lround(radians * 180 / M_PI * THOUSANDTHS);
}

static void acquire_environment(struct item_assets *assets) {
    const struct item *item = &assets->item;
    struct point eye = item->look.camera.is_auto ? (struct point){0, 0, 1} : item->look.camera.at;
    struct import_request request = import_request_make(
        IMPORT_ENVIRONMENT, item->environment.path,
        item->environment.is_confined ? item->root : NULL,
        (struct import_options){
            .color = (int)rgb_to_hex(item->look.light_color),
            .exposure = (int)lround(item->look.exposure * THOUSANDTHS),
            .eye_bearing = thousandths_of_degree(atan2(eye.x + 0.0, eye.z + 0.0)),
            .eye_height = thousandths_of_degree(atan2(eye.y, hypot(eye.x, eye.z)))});
    assets->environment = library_acquire(assets->library, &request);
}

/* What its backdrops leave of the item's share. */
static int model_texture_mb(const struct item_assets *assets) {
    const struct screens *screens = &assets->screens;
    int mb = screens->budget.item_mb;
    for (int i = 0; assets->item.backdrop.path[0] && i < screens->count; i++)
        mb -= (int)lround(MIN_OF(screens->viewports[i].width_px, FACE_SIDE_MAX_PX) *
                          MIN_OF(screens->viewports[i].height_px, FACE_SIDE_MAX_PX) * 4.0 /
                          (1 << 20));
    return MAX_OF(mb, screens->budget.item_mb / 4);
}

static void acquire_model(struct item_assets *assets) {
    const struct item *item = &assets->item;
    struct gpu_budget budget = assets->screens.budget;
    struct import_request request = import_request_make(
        IMPORT_MODEL, item->model, item->root,
        (struct import_options){.width_px = budget.texture_side_px,
                                .up = (int)item->up,
                                .triangles =
                                    item->max_triangles ? item->max_triangles : budget.triangles,
                                .texture_mb = model_texture_mb(assets),
                                .is_classic = !item->look.is_pbr,
                                .deformed_vertices = budget.triangles});
    text_format(request.animation, sizeof request.animation, "%s", item->animation);
    assets->lacks_budget = !budget.triangles;
    if (!assets->lacks_budget)
        assets->slots[SLOT_MODEL].entry = library_acquire(assets->library, &request);
    if (item->look.is_pbr)
        acquire_environment(assets);
    set_overlay(assets, &assets->slots[SLOT_MODEL].caption, IMPORT_CAPTION, item->caption);
}

/* ---- Starting a visit ---- */

struct face_pictures item_assets_pictures(const struct item_assets *assets) {
    struct face_pictures pictures = {&assets->item.look, assets->picture_count, {0}};
    for (int face = 0; face < FACE_COUNT; face++)
        pictures.is_taken[face] = assets->item.faces[face].kind != FACE_TAKES_TURNS;
    return pictures;
}

bool item_assets_need_visits(const struct item_assets *assets) {
    struct face_pictures pictures = item_assets_pictures(assets);
    return face_pictures_need_visits(&pictures);
}

struct scene item_assets_motion(const struct item_assets *assets) {
    const struct look *look = &assets->item.look;
    struct scene scene = {.look = *look,
                          .is_empty = assets->item.is_empty || assets->is_withdrawn,
                          .needs = assets->item.needs,
                          .zero_ns = assets->visit.zero_ns,
                          .is_held = look_has_stops(look)};
    if (scene.is_held) {
        scene.held_from_ns = assets->visit.start_ns - assets->visit.zero_ns;
        scene.held_until_ns = stop_ends_ns(look, assets->stop);
    }
    return scene;
}

/* A visit is a whole number of stops, of which the last lasts until the slide. An item that has the
 * screen to itself just goes on. Returns the item's own time. */
static int64_t find_stop(struct item_assets *assets, struct playlist *playlist, int64_t elapsed_ns,
                         bool may_have_overrun) {
    const struct look *look = &assets->item.look;
    struct visit *visit = &assets->visit, next;
    bool is_alone =
        !item_assets_need_visits(assets) &&
        (!timeline_next(playlist_timeline(playlist), visit, &next) || next.item == visit->item);
    int64_t stops = stops_within(look, assets->item.duration_ns);
    assets->last_stop = (visit->round + 1) * stops - 1;
    if (!is_alone)
        visit->zero_ns = visit->start_ns - stop_begins_ns(look, visit->round * stops);
    int64_t own_ns = visit->start_ns - visit->zero_ns + elapsed_ns;
    if (!is_alone && !may_have_overrun)
        own_ns = MIN_OF(own_ns, stop_ends_ns(look, assets->last_stop));
    assets->stop = stop_at(look, own_ns);
    assets->is_turning = own_ns > stop_ends_ns(look, assets->stop);
    assets->stop += assets->is_turning;
    return own_ns;
}

/* An object that rests waits for each picture, so it can start with only those that are in view. */
static bool is_needed_at_once(const struct item_assets *assets, enum face face, int64_t own_ns) {
    struct scene scene = item_assets_motion(assets);
    return !scene.is_held || face >= SIDE_COUNT ||
           !scene_hides_face(&scene, &(struct nudge){0}, face, scene.zero_ns + own_ns) ||
           !scene_hides_face(&scene, &(struct nudge){0}, face,
                             scene.zero_ns + scene.held_until_ns) ||
           face == stop_side(&scene.look, assets->stop);
}

static void acquire_faces(struct item_assets *assets, const struct playlist *playlist,
                          int64_t own_ns) {
    struct scene scene = item_assets_motion(assets);
    const struct screens *screens = &assets->screens;
    for (int i = 0; i < screens->count; i++) {
        int detail_px = scene_face_px(&scene, &screens->viewports[i]);
        assets->detail_px = MAX_OF(assets->detail_px, detail_px);
    }
    if (screens->count == 0) /* the likeliest, so that it need not be imported again */
        assets->detail_px =
            scene_face_px(&scene, &(struct viewport){.width_px = 1920, .height_px = 1080});

    struct face_pictures pictures = item_assets_pictures(assets);
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct item_face *own = &assets->item.faces[face];
        struct slot *slot = &assets->slots[face];
        if (own->kind == FACE_FROM_FILE)
            acquire_face(assets, face, own->file.path, own->file.is_confined, slot);
        if (own->kind != FACE_TAKES_TURNS) {
            set_overlay(assets, &slot->caption, IMPORT_CAPTION, own->caption);
        } else if (is_needed_at_once(assets, face, own_ns)) {
            int picture = face_pictures_pick(&pictures, face, own_ns, assets->visit.round);
            assets->pictures[face] = picture;
            item_assets_acquire(assets, playlist_picture(playlist, assets->visit.item, picture),
                                face, slot);
        }
    }
}

struct item_assets *item_assets_create(struct library *library, struct playlist *playlist,
                                       const struct visit *visit, int64_t elapsed_ns,
                                       bool may_have_overrun, const struct screens *screens) {
    struct item_assets *assets = alloc_zeroed(1, sizeof *assets);
    const struct item *item = &assets->item;
    assets->library = library;
    assets->screens = *screens;
    assets->visit = *visit;
    assets->seen_version = UNSEEN;
    playlist_item(playlist, visit->item, &assets->item);
    item_assets_recount(assets, playlist);
    int64_t own_ns = look_has_stops(&item->look)
                         ? find_stop(assets, playlist, elapsed_ns, may_have_overrun)
                         : visit->start_ns - visit->zero_ns + elapsed_ns;
    if (item->model[0])
        acquire_model(assets);
    else if (!item->is_empty)
        acquire_faces(assets, playlist, own_ns);
    set_overlay(assets, &assets->backdrop, IMPORT_BACKDROP, item->backdrop.path);
    set_overlay(assets, &assets->logo, IMPORT_LOGO, item->logo.path);
    set_overlay(assets, &assets->qr, IMPORT_QR, item->qr);
    return assets;
}

static void drop_stand_in(struct item_assets *assets, int slot) {
    library_release(assets->library, assets->stand_ins[slot]);
    assets->stand_ins[slot] = NULL;
}

void item_assets_destroy(struct item_assets *assets) {
    if (!assets)
        return;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        item_assets_release(assets, &assets->slots[slot]);
        drop_stand_in(assets, slot);
    }
    for (int face = 0; face < FACE_COUNT; face++)
        item_assets_release(assets, &assets->upcoming[face]);
    overlay_assets_clear(&assets->backdrop, assets->library);
    overlay_assets_clear(&assets->logo, assets->library);
    overlay_assets_clear(&assets->qr, assets->library);
    library_release(assets->library, assets->environment);
    free(assets);
}

/* ---- Failures ---- */

void item_assets_recount(struct item_assets *assets, const struct playlist *playlist) {
    assets->picture_count = 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        if (assets->item.faces[face].kind == FACE_TAKES_TURNS && !assets->picture_count)
            assets->picture_count = playlist_picture_count(playlist, assets->visit.item);
        assets->pictures[face] = -1;
        if (entry_is_lost(assets->upcoming[face].entry))
            item_assets_release(assets, &assets->upcoming[face]);
    }
}

const struct library_entry *item_assets_shown_in(const struct item_assets *assets, int slot) {
    const struct library_entry *own = assets->slots[slot].entry,
                               *stand_in = assets->stand_ins[slot];
    return own && own->asset ? own : stand_in && stand_in->asset ? stand_in : NULL;
}

double item_assets_animation_s(const struct item_assets *assets) {
    const struct library_entry *entry = item_assets_shown_in(assets, SLOT_MODEL);
    return entry && !assets->is_withdrawn ? entry->asset->model.animation.header.duration_s : 0;
}

void item_assets_stand_in(struct item_assets *assets, const struct item_assets *before) {
    /* Its pictures were made for its own shape, which can be taken over only with all of them. */
    bool has_own = false, is_same_shape = assets->item.look.aspect == before->item.look.aspect;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        has_own |= item_assets_shown_in(assets, slot) != NULL;
    bool has_lost_model = entry_is_lost(assets->slots[SLOT_MODEL].entry);
    for (int slot = 0; slot < SLOT_COUNT && (is_same_shape || !has_own); slot++) {
        const struct library_entry *good = item_assets_shown_in(before, slot);
        if (good && (has_lost_model || entry_is_lost(assets->slots[slot].entry))) {
            assets->stand_ins[slot] = library_acquire(assets->library, &good->request);
            assets->item.look.aspect = before->item.look.aspect;
        }
    }
}

bool item_assets_take_news(struct item_assets *assets) {
    if (assets->seen_version == library_version(assets->library))
        return false;
    assets->seen_version = library_version(assets->library);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct library_entry *own =
            assets->slots[assets->item.model[0] ? SLOT_MODEL : slot].entry;
        if (own && own->asset)
            drop_stand_in(assets, slot);
    }
    return true;
}

/* ---- Its entries, in rows of a picture and then a caption for each screen ---- */

#define ROW (1 + SCREENS_MAX)
#define NEEDED_COUNT ((SLOT_COUNT + 3) * ROW) /* before it can be shown; the upcoming follow */
#define ENTRY_COUNT (NEEDED_COUNT + FACE_COUNT * ROW)

static struct library_entry *entry_at(const struct item_assets *assets, int at) {
    int row = at / ROW, column = at % ROW;
    if (row >= SLOT_COUNT && at < NEEDED_COUNT) {
        const struct overlay_assets *brand[] = {&assets->backdrop, &assets->logo, &assets->qr};
        return column              ? brand[row - SLOT_COUNT]->entries[column - 1]
               : row == SLOT_COUNT ? assets->environment
                                   : NULL;
    }
    const struct slot *slot =
        row < SLOT_COUNT ? &assets->slots[row] : &assets->upcoming[row - NEEDED_COUNT / ROW];
    return column ? slot->caption.entries[column - 1] : slot->entry;
}

const struct library_entry *item_assets_next(const struct item_assets *assets, int *at) {
    while (*at < ENTRY_COUNT)
        if (entry_at(assets, (*at)++))
            return entry_at(assets, *at - 1);
    return NULL;
}

static bool is_pending(const struct library_entry *entry) {
    return entry && entry->is_pending;
}

static bool any_needed(const struct item_assets *assets,
                       bool (*test)(const struct library_entry *entry)) {
    for (int at = 0; at < NEEDED_COUNT; at++)
        if (test(entry_at(assets, at)))
            return true;
    return assets->lacks_budget;
}

bool item_assets_are_loading(const struct item_assets *assets) {
    return assets && any_needed(assets, entry_is_loading);
}

bool item_assets_are_pending(const struct item_assets *assets) {
    return assets && any_needed(assets, is_pending);
}

bool item_assets_have_lost_one(const struct item_assets *assets) {
    for (int slot = 0; assets && slot < SLOT_COUNT; slot++)
        if (entry_is_lost(assets->slots[slot].entry))
            return true;
    return false;
}

void item_assets_prioritise(const struct item_assets *assets, enum priority priority) {
    for (int at = 0; assets && at < ENTRY_COUNT; at++)
        if (entry_at(assets, at))
            library_prioritise(entry_at(assets, at),
                               at < NEEDED_COUNT ? priority : MAX_OF(priority, PRIORITY_UPCOMING));
}
