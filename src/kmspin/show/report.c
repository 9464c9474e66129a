/* What the show says about its picture and its motion. */
#include "scene/scene.h"
#include "show/engine/state.h"
#include "show/items/kind.h"

#define SHADER_LOOP_NS (10 * NS_PER_S) /* as nothing says when a shader repeats itself */

bool show_has_models(const struct show *show) {
    const struct live_item *items[] = LOADED_ITEMS(&show->sequencer);
    bool any = show->content.kind == CONTENT_MODEL || show_catalog(show)->model_count > 0;
    for (int i = 0; i < COUNT_OF(items); i++)
        any |= items[i] && items[i]->item.kind == ITEM_MODEL;
    return any;
}

bool show_has_clip(const struct show *show) {
    const struct sequencer *sequencer = &show->sequencer;
    return live_item_has_clip(sequencer->current) ||
           (sequencer->state == SEQUENCER_IN_TRANSITION && live_item_has_clip(sequencer->next));
}

bool show_lists(const struct show *show, const char *path) {
    return show->playlist && playlist_lists(show->playlist, path);
}

const char *show_file_in_front(const struct show *show, int64_t time_ns) {
    const struct live_item *live = show->sequencer.current;
    const struct library_entry *entry =
        live && !live->is_withdrawn ? slot_shown(live, live_item_position(live, time_ns).slot)
                                    : NULL;
    return entry ? entry->request->subject : "";
}

const char *show_file_next(const struct show *show, int64_t time_ns) {
    const struct live_item *live = show->sequencer.current, *next = show->sequencer.next;
    if (!live || !show->playlist)
        return "";
    struct position position = live_item_position(live, time_ns);
    if (next && (position.count == 1 || live_item_movement(live).is_last ||
                 sequencer_is_leaving(&show->sequencer))) {
        const struct library_entry *entry =
            next->slots[live_item_position(next, next->visit.start_ns).slot].entry;
        return entry ? entry->request->subject : "";
    }
    int item = playlist_find(show->playlist, live->item.identity);
    int count = item < 0 ? 0 : playlist_picture_count(show->playlist, item);
    return position.count > 1 && count > 1
               ? playlist_picture(show->playlist, item, (position.picture + 1) % count)->path
               : "";
}

int show_detail_px(const struct show *show) {
    const struct live_item *items[] = LOADED_ITEMS(&show->sequencer);
    int detail_px = 0;
    for (int i = 0; i < COUNT_OF(items); i++)
        detail_px = MAX_OF(detail_px, items[i] ? items[i]->detail_px : 0);
    return detail_px;
}

static bool answers(const struct library_entry *entry, const struct import_request *request) {
    return entry && entry->request == request;
}

bool show_look_for(const struct show *show, const struct import_request *request,
                   struct look *look) {
    const struct live_item *items[] = LOADED_ITEMS(&show->sequencer);
    for (int i = COUNT_OF(items) - 1; i >= 0; i--) {
        if (!items[i] || items[i]->item.kind != ITEM_MODEL ||
            !(answers(items[i]->slots[0].entry, request) ||
              answers(items[i]->environment, request)))
            continue;
        struct viewport viewport = screens_main(&show->screens);
        struct scene scene;
        live_item_compose(items[i], &viewport, &scene);
        *look = scene.look;
        return true;
    }
    return false;
}

struct show_report show_report(const struct show *show) {
    const struct sequencer *sequencer = &show->sequencer;
    const struct live_item *current = sequencer->current;
    bool is_in_transition = sequencer->state == SEQUENCER_IN_TRANSITION;
    struct show_report report = {
        .has_picture = current,
        .is_up_to_date = is_in_transition ? sequencer->next_revision == sequencer->revision
                                          : sequencer->state != SEQUENCER_REPLACING,
        .is_listing = show_is_listing(show),
        .is_steered = show->steering.is_active,
        .has_clip = show_has_clip(show),
        .has_models = show_has_models(show),
        .item_count = show->playlist ? playlist_timeline(show->playlist).count : 0,
        .has_schedules = show_catalog(show)->scheduled_count > 0,
        .catalog = show->catalog,
        .requests_version = show->requests_version};
    report.is_loading = report.is_listing || !report.is_up_to_date || live_item_is_pending(current);
    if (current) {
        const struct visit *visit = &current->visit;
        report.item = visit->item + 1;
        const struct look *look = &current->item.look;
        report.may_adapt_detail = report.has_models && !show->screens.budget.is_lean &&
                                  look->detail == DETAIL_AUTO &&
                                  (look->shading == SHADING_PBR || look->shading == SHADING_AUTO);
        report.has_shader = live_item_has_moving_shader(current);
        report.is_moving =
            is_in_transition || live_item_movement(current).is_moving || report.has_shader;
        report.is_scheduled = current->item.is_scheduled;
        report.is_at_start = !is_in_transition && !visit->item && !visit->round &&
                             !visit->zero_ns && !show->stopped_at_ns;
    }
    return report;
}

static uint64_t hash_picture(uint64_t hash, const struct picture *picture) {
    return picture ? hash_bytes(hash, &picture->id, sizeof picture->id) : hash + 1;
}

uint64_t show_sight_hash(const struct show *show, int64_t time_ns) {
    uint64_t hash = HASH_START;
    for (int i = 0; show->sequencer.current && i < show->screens.count; i++) {
        const struct viewport *viewport = &show->screens.viewports[i];
        struct composition composition;
        sequencer_compose(&show->sequencer, viewport, &composition);
        const struct scene *scene = &composition.scenes[0];
        hash = hash_picture(hash_picture(hash, scene->backdrop), scene->lighting);
        hash = hash_picture(hash, overlay_assets_for(&show->notice, viewport, NULL).picture);
        for (int face = 0; face < FACE_COUNT; face++) {
            if (scene_hides_face(scene, &show->steering.nudge, face, time_ns))
                continue;
            hash = hash_picture(hash, scene->faces[face]);
            for (int role = 0; role < OVERLAY_COUNT; role++)
                hash = hash_picture(hash, scene->overlays[face][role].picture);
        }
        hash = hash_picture(hash, scene->environment ? &scene->environment->full : NULL);
        hash += scene->model ? scene->model->id : 0;
    }
    return hash;
}

int64_t show_loop_ns(const struct show *show) {
    const struct live_item *current = show->sequencer.current;
    struct timeline timeline = playlist_timeline(show->playlist);
    int64_t round_ns = 0, playing = 0;
    for (int item = 0; item < timeline.count; item++) {
        round_ns += timeline_spent_ns(timeline, item, 1);
        playing += timeline.duration_ns(timeline.context, item) > 0;
    }
    if (playing > 1)
        return round_ns;
    int64_t loop_ns = current->ops->loop_ns ? current->ops->loop_ns(current) : 0;
    return !loop_ns && live_item_has_moving_shader(current) ? SHADER_LOOP_NS : loop_ns;
}
