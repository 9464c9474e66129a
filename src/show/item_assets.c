#include "show/item_assets.h"

#include <stdlib.h>

#include "assets/builtin.h"
#include "show/face_pictures.h"

#define UNSEEN UINT64_MAX

static struct import_request face_request(const struct item_assets *assets, const char *path,
                                          bool is_confined) {
    /* Only two sizes, so that most changes of screen find it in the cache. */
    int side_px = FACE_SIDE_MAX_PX / (assets->detail_px > FACE_SIDE_MAX_PX / 2 ? 1 : 2);
    return import_request_make(
        IMPORT_FACE, path, is_confined ? assets->item.root : NULL,
        (struct import_options){.fit = (int)assets->item.fit, .side_px = side_px});
}

struct import_request item_assets_request(const struct item_assets *assets, const char *path) {
    return face_request(assets, path, true);
}

static struct library_entry *acquire_face(struct item_assets *assets, const char *path,
                                          bool is_confined) {
    struct import_request request = face_request(assets, path, is_confined);
    assets->seen_version = UNSEEN; /* the entry may have its result already */
    return library_acquire(assets->library, &request);
}

static struct library_entry *acquire_model(struct item_assets *assets, struct model_budget budget) {
    const struct item *item = &assets->item;
    struct import_request request = import_request_make(
        IMPORT_MODEL, item->model, item->root,
        (struct import_options){.up = (int)item->up,
                                .triangles =
                                    item->max_triangles ? item->max_triangles : budget.triangles,
                                .side_px = budget.texture_side_px,
                                .texture_mb = budget.texture_mb});
    return library_acquire(assets->library, &request);
}

static void release(struct item_assets *assets, struct library_entry **entry) {
    library_release(assets->library, *entry);
    *entry = NULL;
}

static struct face_pictures face_pictures_of(const struct item_assets *assets) {
    struct face_pictures pictures = {&assets->item.look, assets->picture_count, {0}};
    for (int face = 0; face < FACE_COUNT; face++)
        pictures.is_taken[face] = assets->item.faces[face].kind != FACE_TAKES_TURNS;
    return pictures;
}

static int count_pictures(const struct item_assets *assets, const struct playlist *playlist) {
    for (int face = 0; !assets->item.model[0] && face < FACE_COUNT; face++)
        if (assets->item.faces[face].kind == FACE_TAKES_TURNS)
            return playlist_picture_count(playlist, assets->visit.item);
    return 0;
}

/* NULL if it has been asked for already. */
static struct library_entry *acquire_due_picture(struct item_assets *assets,
                                                 const struct playlist *playlist,
                                                 const struct face_pictures *pictures, int face,
                                                 int64_t own_ns) {
    int picture = face_pictures_pick(pictures, face, own_ns, assets->visit.round);
    if (picture == assets->pictures[face])
        return NULL;
    assets->pictures[face] = picture;
    return acquire_face(assets, playlist_picture(playlist, assets->visit.item, picture), true);
}

static void acquire_faces(struct item_assets *assets, const struct playlist *playlist,
                          int64_t own_ns) {
    struct face_pictures pictures = face_pictures_of(assets);
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct item_face *own = &assets->item.faces[face];
        if (own->kind == FACE_FROM_FILE)
            assets->slots[face] = acquire_face(assets, own->path, own->is_confined);
        else if (own->kind == FACE_TAKES_TURNS)
            assets->slots[face] = acquire_due_picture(assets, playlist, &pictures, face, own_ns);
    }
}

struct item_assets *item_assets_create(struct library *library, const struct playlist *playlist,
                                       const struct visit *visit, int64_t own_ns,
                                       const struct screens *screens) {
    struct item_assets *assets = alloc_zeroed(1, sizeof *assets);
    assets->library = library;
    assets->visit = *visit;
    assets->seen_version = UNSEEN;
    playlist_item(playlist, visit->item, &assets->item);
    item_assets_recount(assets, playlist);
    for (int i = 0; i < screens->count; i++) {
        int detail_px = scene_face_px(&assets->item.look, &screens->viewports[i]);
        assets->detail_px = MAX_OF(assets->detail_px, detail_px);
    }
    if (!assets->item.model[0])
        acquire_faces(assets, playlist, own_ns);
    else if (screens->budget.triangles)
        assets->slots[SLOT_MODEL] = acquire_model(assets, screens->budget);
    else
        assets->lacks_budget = true;
    text_overlay_set(&assets->caption, library, assets->item.caption, false, screens);
    return assets;
}

void item_assets_destroy(struct item_assets *assets) {
    if (!assets)
        return;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        release(assets, &assets->slots[slot]);
        release(assets, &assets->stand_ins[slot]);
    }
    for (int face = 0; face < FACE_COUNT; face++)
        release(assets, &assets->upcoming[face]);
    text_overlay_clear(&assets->caption, assets->library);
    free(assets);
}

static bool is_hidden(const struct item_assets *assets, int face, int64_t time_ns,
                      const struct nudge *nudge) {
    struct scene scene = {.look = assets->item.look, .zero_ns = assets->visit.zero_ns};
    return scene_hides_face(&scene, nudge, face, time_ns);
}

bool item_assets_turn(struct item_assets *assets, const struct playlist *playlist, int64_t time_ns,
                      const struct nudge *nudge) {
    struct face_pictures pictures = face_pictures_of(assets);
    bool changed = false;
    for (int face = 0; assets->picture_count > 0 && face < FACE_COUNT; face++) {
        struct library_entry **upcoming = &assets->upcoming[face];
        /* An import that is under way is left to finish, or a fast spin would starve them all. */
        if (!pictures.is_taken[face] && !*upcoming)
            *upcoming = acquire_due_picture(assets, playlist, &pictures, face,
                                            time_ns - assets->visit.zero_ns);
        if (*upcoming && (*upcoming)->asset && is_hidden(assets, face, time_ns, nudge)) {
            release(assets, &assets->slots[face]);
            assets->slots[face] = *upcoming;
            *upcoming = NULL;
            changed = true;
        }
    }
    return changed;
}

void item_assets_recount(struct item_assets *assets, const struct playlist *playlist) {
    assets->picture_count = count_pictures(assets, playlist);
    for (int face = 0; face < FACE_COUNT; face++) {
        assets->pictures[face] = -1;
        if (entry_is_lost(assets->upcoming[face]))
            release(assets, &assets->upcoming[face]);
    }
}

static const struct library_entry *shown_in(const struct item_assets *assets, int slot) {
    const struct library_entry *own = assets->slots[slot], *stand_in = assets->stand_ins[slot];
    return own && own->asset ? own : stand_in && stand_in->asset ? stand_in : NULL;
}

void item_assets_stand_in(struct item_assets *assets, const struct item_assets *before) {
    bool has_lost_model = entry_is_lost(assets->slots[SLOT_MODEL]);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct library_entry *good = shown_in(before, slot);
        if (good && (has_lost_model || entry_is_lost(assets->slots[slot])))
            assets->stand_ins[slot] = library_acquire(assets->library, &good->request);
    }
}

/* First those that it needs before it can be shown. */
#define NEEDED_COUNT (SLOT_COUNT + SCREENS_MAX)
static struct library_entry *entry_at(const struct item_assets *assets, int at) {
    if (at < SLOT_COUNT)
        return assets->slots[at];
    return at < NEEDED_COUNT ? assets->caption.entries[at - SLOT_COUNT]
                             : assets->upcoming[at - NEEDED_COUNT];
}

const struct library_entry *item_assets_next(const struct item_assets *assets, int *at) {
    while (*at < NEEDED_COUNT + FACE_COUNT)
        if (entry_at(assets, (*at)++))
            return entry_at(assets, *at - 1);
    return NULL;
}

bool item_assets_take_news(struct item_assets *assets) {
    if (assets->seen_version == library_version(assets->library))
        return false;
    assets->seen_version = library_version(assets->library);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct library_entry *own = assets->slots[assets->item.model[0] ? SLOT_MODEL : slot];
        if (own && own->asset)
            release(assets, &assets->stand_ins[slot]);
    }
    return true;
}

static bool is_pending(const struct library_entry *entry) {
    return entry && entry->is_pending;
}

static bool any_of(const struct item_assets *assets, int count,
                   bool (*test)(const struct library_entry *entry)) {
    for (int at = 0; at < count; at++)
        if (test(entry_at(assets, at)))
            return true;
    return false;
}

bool item_assets_are_loading(const struct item_assets *assets) {
    return assets && (assets->lacks_budget || any_of(assets, NEEDED_COUNT, entry_is_loading));
}

bool item_assets_are_pending(const struct item_assets *assets) {
    return assets && (assets->lacks_budget || any_of(assets, NEEDED_COUNT, is_pending));
}

bool item_assets_have_lost_one(const struct item_assets *assets) {
    return assets && any_of(assets, SLOT_COUNT, entry_is_lost);
}

void item_assets_prioritise(const struct item_assets *assets, enum priority priority) {
    for (int at = 0; assets && at < NEEDED_COUNT + FACE_COUNT; at++)
        library_prioritise(entry_at(assets, at),
                           at < NEEDED_COUNT ? priority : MAX_OF(priority, PRIORITY_UPCOMING));
}

bool item_assets_need_visits(const struct item_assets *assets) {
    struct face_pictures pictures = face_pictures_of(assets);
    return face_pictures_need_visits(&pictures);
}

void item_assets_scene(const struct item_assets *assets, const struct viewport *viewport,
                       struct scene *scene) {
    *scene = (struct scene){.look = assets->item.look,
                            .caption = text_overlay_for(&assets->caption, viewport),
                            .zero_ns = assets->visit.zero_ns};
    const struct library_entry *entry = shown_in(assets, SLOT_MODEL);
    if (entry) {
        scene->model = &entry->asset->model;
        scene->model_radius = scene->model->header.radius;
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        if ((entry = shown_in(assets, face)))
            scene->faces[face] = &entry->asset->picture;
        else if (assets->item.faces[face].kind != FACE_PLAIN)
            scene->faces[face] = builtin_picture();
    }
}
