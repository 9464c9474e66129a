/* The kind of item that is a cube or box with pictures on its faces. Slot i is face i. */
#include <math.h>
#include <stdlib.h>

#include "assets/builtin.h"
#include "base/clock.h"
#include "scene/pose.h"
#include "scene/scene.h"
#include "scene/stops.h"
#include "show/items/cues.h"
#include "show/items/face_pictures.h"
#include "show/items/kind.h"
#include "show/items/shaped_faces.h"
#include "show/items/turntable.h"
#include "show/playlist/item_faces.h"

#define TEXTURE_SIDE_MIN_PX 512
#define ENLARGING_ALLOWED 0.95          /* rather than double a texture for the last few pixels */
#define LOOK_AHEAD_NS (500 * NS_PER_MS) /* enough to upload a face in steps */
#define SLOW_SPIN_DEG_PER_S 90          /* in a faster spin, every face stays on the GPU */

struct cube {
    struct turntable table;
    int asked[FACE_COUNT]; /* the album's picture that each face last asked for, or -1 */
};

static struct face_pictures album_of(const struct live_item *live) {
    struct face_pictures album = {&live->item.look,
                                  ((const struct turntable *)live)->album_count,
                                  {0},
                                  live->visit.picture_offset};
    for (int face = 0; face < FACE_COUNT; face++)
        album.is_taken[face] = live->item.cube.faces[face].kind != FACE_FROM_ALBUM;
    return album;
}

/* The cube without its pictures, which is enough to tell its size and where its faces point. */
static struct scene bare_scene(const struct live_item *live) {
    return (struct scene){.look = live->item.look,
                          .clock = turntable_movement(live).clock,
                          .needs = live->item.needs};
}

/* Whether a face is out of sight at a moment of the item's own time, even beyond its stop. */
static bool is_hidden_at(const struct live_item *live, const struct nudge *nudge, enum face face,
                         int64_t own_ns) {
    return scene_hides_face(&(struct scene){.look = live->item.look}, nudge, face, own_ns);
}

/* ---- Asking for pictures ---- */

/* There are few sizes, so that most changes of screen find the picture in the cache. */
static int texture_side_px(double shown_px) {
    int side_px = TEXTURE_SIDE_MIN_PX;
    while (side_px < shown_px && side_px < FACE_SIDE_MAX_PX)
        side_px *= 2;
    return side_px;
}

static void acquire(struct live_item *live, struct slot *slot, enum face face, const char *path,
                    bool is_confined, const char *caption) {
    const struct look *look = &live->item.look;
    if (look->has_own_shapes && face < SIDE_COUNT) {
        struct shaped_request shaped;
        shaped_faces_request(live, caption, &shaped);
        shaped.request.subject = path;
        shaped.request.root = is_confined ? live->item.root : NULL;
        slot_acquire(live, slot, &shaped.request, caption);
        return;
    }
    double width_px = live->detail_px * ENLARGING_ALLOWED * fmin(look->aspect, 1);
    double aspect = face < SIDE_COUNT ? look->aspect : 1;
    /* A top of another shape would need a second decoder and a second copy of the same clip. */
    bool is_still = face >= SIDE_COUNT && (look->has_own_shapes || look->aspect != 1) &&
                    live->item.cube.faces[face].kind == FACE_FROM_ALBUM;
    struct import_request request = {
        IMPORT_FACE, path, is_confined ? live->item.root : NULL,
        .face = {texture_side_px(width_px), texture_side_px(width_px / aspect),
                 (int)live->item.cube.fit, (int)lround(aspect * ASPECT_ONE),
                 .has_plain_bars = look->has_plain_bars, .is_still = is_still}};
    slot_acquire(live, slot, &request, caption);
}

static void acquire_from_album(struct live_item *live, struct slot *slot, enum face face,
                               const struct playlist *playlist, int index) {
    const struct catalog_picture *picture = playlist_picture(playlist, live->visit.item, index);
    acquire(live, slot, face, picture->path, true, item_caption_of(&live->item, picture));
    ((struct cube *)live)->asked[face] = index;
}

static void end(struct live_item *live) {
    struct turntable *table = (struct turntable *)live;
    free(table->extra_rests_ns);
    table->extra_rests_ns = NULL;
}

static void follow_playlist(struct live_item *live, const struct playlist *playlist) {
    struct cube *cube = (struct cube *)live;
    cube->table.album_count = 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        if (live->item.cube.faces[face].kind == FACE_FROM_ALBUM && !cube->table.album_count)
            cube->table.album_count = playlist_picture_count(playlist, live->visit.item);
        cube->asked[face] = -1;
    }
    end(live);
    if (cube->table.album_count > 0)
        cube->table.extra_rests_ns = playlist_extra_rests(playlist, live->visit.item, &live->item);
    struct face_pictures album = album_of(live);
    live->varies_by_visit = face_pictures_need_visits(&album);
}

/* A cube with stops waits for each picture, so it can start with only the pictures in view. */
static bool is_needed_at_once(const struct cube *cube, const struct scene *scene, enum face face,
                              int64_t own_ns) {
    const struct item_clock *clock = &scene->clock;
    return !clock->is_limited || face >= SIDE_COUNT ||
           !scene_hides_face(scene, &(struct nudge){0}, face, clock->zero_ns + own_ns) ||
           !scene_hides_face(scene, &(struct nudge){0}, face, clock->zero_ns + clock->until_ns) ||
           face == stop_side(&scene->look, cube->table.stop);
}

static void start(struct live_item *live, struct playlist *playlist, struct item_start at) {
    struct cube *cube = (struct cube *)live;
    follow_playlist(live, playlist);
    at.is_chosen &= !item_has_pinned_side(&live->item);
    int64_t own_ns = turntable_start(&cube->table, playlist, at);
    struct scene scene = bare_scene(live);
    for (int i = 0; i < live->screens.count; i++) {
        int detail_px = scene_face_px(&scene, &live->screens.viewports[i]);
        live->detail_px = MAX_OF(live->detail_px, detail_px);
    }
    struct viewport likeliest = screens_main(&live->screens);
    if (live->screens.count == 0)
        live->detail_px = scene_face_px(&scene, &likeliest);

    const struct item_file *lighting = &live->item.cube.lighting;
    if (lighting->path[0])
        live->lighting = library_acquire(
            live->library,
            &(struct import_request){.kind = IMPORT_LIGHTING,
                                     .subject = lighting->path,
                                     .root = lighting->is_confined ? live->item.root : NULL});
    struct face_pictures album = album_of(live);
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct item_face *own = &live->item.cube.faces[face];
        struct slot *slot = &live->slots[face];
        if (own->kind == FACE_FROM_FILE)
            acquire(live, slot, face, own->file.path, own->file.is_confined, own->caption);
        else if (own->kind != FACE_FROM_ALBUM)
            slot_acquire(live, slot, NULL, own->caption);
        else if (is_needed_at_once(cube, &scene, face, own_ns))
            acquire_from_album(live, slot, face, playlist,
                               face_pictures_pick(&album, face, own_ns, live->visit.round));
    }
}

/* ---- Playing ---- */

static bool change_picture(struct live_item *live, const struct playlist *playlist, enum face face,
                           int index, bool is_hidden) {
    struct slot *slot = &live->slots[face], *upcoming = &live->upcoming[face];
    /* An import that is under way is left to finish. Otherwise a fast spin would cancel them all.
     */
    if (!upcoming->entry && index != ((struct cube *)live)->asked[face])
        acquire_from_album(live, upcoming, face, playlist, index);
    if (!upcoming->entry || slot_is_loading(upcoming) || (slot->entry && !is_hidden))
        return false;
    slot_release(live, slot);
    *slot = *upcoming;
    *upcoming = (struct slot){0};
    return true;
}

static bool change_pictures(struct live_item *live, const struct playlist *playlist,
                            const struct moment *now) {
    struct face_pictures album = album_of(live);
    struct scene scene = bare_scene(live);
    int64_t own_ns = item_clock_read(&scene.clock, now->time_ns);
    bool changed = false;
    for (int i = 0; album.count > 0 && i < FACE_COUNT; i++) {
        enum face face = (enum face)i;
        if (scene.clock.is_limited &&
            i < SIDE_COUNT) /* in the order in which they come into view */
            face = stop_side(&scene.look, ((struct turntable *)live)->stop + i);
        if (album.is_taken[face])
            continue;
        int index = face_pictures_pick(&album, face, own_ns, live->visit.round);
        bool is_hidden = scene_hides_face(&scene, &now->nudge, face, now->time_ns);
        while (change_picture(live, playlist, face, index, is_hidden))
            changed = true;
    }
    return changed;
}

/* A turn waits for the pictures that it brings into view, and for the decoder of the next clip.
 * Seen from a corner, that includes the side after the next. */
static struct movement movement(const struct live_item *live) {
    const struct look *look = &live->item.look;
    struct movement movement = turntable_movement(live);
    int64_t stop = ((const struct turntable *)live)->stop;
    for (int i = 1; look_has_stops(look) && !movement.is_under_way && i <= 2; i++) {
        enum face side = stop_side(look, stop + i);
        if (slot_is_loading(&live->upcoming[side]) &&
            (i == 1 ||
             !is_hidden_at(live, &(struct nudge){0}, side, stop_begins_ns(look, stop + 1))))
            movement.due_ns = NEVER_NS;
        if (i == 1 && live->slots[side].entry && live->slots[side].entry->is_cueing)
            movement.due_ns = NEVER_NS;
    }
    return movement;
}

static struct position position(const struct live_item *live, int64_t time_ns) {
    struct face_pictures album = album_of(live);
    struct item_clock clock = turntable_movement(live).clock;
    int64_t own_ns = clock.is_limited ? clock.until_ns : item_clock_read(&clock, time_ns);
    enum face side =
        pose_leading_side(pose_at_own_time(album.look, &(struct nudge){0}, own_ns), album.look);
    if (album.count == 0 || item_has_pinned_side(&live->item))
        return (struct position){.count = 1, .slot = side};
    return (struct position){face_pictures_pick(&album, side, own_ns, live->visit.round),
                             album.count, side};
}

static unsigned hidden_slots(const struct live_item *live, const struct moment *now,
                             bool is_leaving) {
    const struct turntable *table = (const struct turntable *)live;
    const struct look *look = &live->item.look;
    if (now->is_steered || fabs(look->spin_deg_per_s) > SLOW_SPIN_DEG_PER_S)
        return 0;
    struct item_clock clock = turntable_movement(live).clock;
    int64_t own_ns = item_clock_read(&clock, now->time_ns), end_ns = own_ns + LOOK_AHEAD_NS;
    if (look_has_stops(look))
        end_ns = stop_begins_ns(look, table->stop + (table->is_turning || is_leaving ? 0 : 1));
    unsigned hidden = 0;
    for (enum face side = 0; side < SIDE_COUNT; side++)
        if (is_hidden_at(live, &now->nudge, side, own_ns) &&
            is_hidden_at(live, &now->nudge, side, end_ns))
            hidden |= 1U << side;
    return hidden;
}

static bool rests_hidden(const struct live_item *live, int slot) {
    const struct look *look = &live->item.look;
    return look_has_stops(look) &&
           is_hidden_at(live, &(struct nudge){0}, (enum face)slot,
                        stop_begins_ns(look, ((const struct turntable *)live)->stop));
}

static void compose(const struct live_item *live, const struct viewport *viewport,
                    struct scene *scene) {
    scene->object = OBJECT_CUBE;
    if (live->lighting && live->lighting->asset)
        scene->lighting = &live->lighting->asset->picture;
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct slot *slot = &live->slots[face];
        const struct library_entry *shown = slot_shown(live, face);
        if (shown)
            scene->faces[face] = &shown->asset->picture;
        else if (slot->entry || live->item.cube.faces[face].kind == FACE_BUILT_IN)
            scene->faces[face] = builtin_picture();
        if (shown && asset_is_clip(shown->asset))
            scene->cues[face] = cues_for((const struct turntable *)live, face, shown);
    }
    if (scene->look.has_own_shapes)
        shaped_faces_compose(viewport, scene);
}

/* ---- For the commands ---- */

static int64_t loop_ns(const struct live_item *live) {
    struct face_pictures album = album_of(live);
    if (live->varies_by_visit)
        return live->item.duration_ns * album.count;
    if (album.look->spin_deg_per_s == 0)
        return live->item.cube.longest_clip_ns;
    bool has_plain_top = live->item.cube.faces[FACE_TOP].kind == FACE_PLAIN;
    return turntable_quarter_turns_ns((const struct turntable *)live,
                                      face_pictures_loop(&album, has_plain_top));
}

static void check(struct live_item *live, const struct playlist *playlist,
                  const struct item_checker *checker) {
    for (int i = 0; i < album_of(live).count; i++) {
        struct slot slot = {0};
        acquire_from_album(live, &slot, FACE_FRONT, playlist, i);
        checker->check_entry(checker->context, slot.entry);
        slot_place_overlays(live, &slot);
        for (int role = 0; role < OVERLAY_COUNT; role++)
            checker->check_entry(checker->context, slot.overlays[role].entries[0]);
        slot_release(live, &slot);
    }
    struct scene scene = bare_scene(live);
    shaped_faces_compose(&live->screens.viewports[0], &scene);
    unsigned seen = scene_faces_ever_seen(&scene, &live->screens.viewports[0]);
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct item_face *own = &live->item.cube.faces[face];
        if (own->is_pinned && own->kind == FACE_FROM_FILE && !(seen >> face & 1))
            checker->on_hidden_picture(own->file.path, face);
    }
}

const struct item_ops cube_ops = {.size = sizeof(struct cube),
                                  .start = start,
                                  .end = end,
                                  .compose = compose,
                                  .carry_on = cues_carry_on,
                                  .position = position,
                                  .movement = movement,
                                  .move_on = turntable_move_on,
                                  .change_pictures = change_pictures,
                                  .follow_playlist = follow_playlist,
                                  .hidden_slots = hidden_slots,
                                  .rests_hidden = rests_hidden,
                                  .loop_ns = loop_ns,
                                  .check = check};
