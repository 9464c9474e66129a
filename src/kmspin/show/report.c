/* What the show says about itself. */
#include "scene/stops.h"
#include "show/state.h"

static const struct catalog *catalog_of(const struct show *show) {
    static const struct catalog empty;
    return show->catalog ? &show->catalog->catalog : &empty;
}

#define LOADED_ITEMS(sequencer)                                                                    \
    { (sequencer)->current, (sequencer)->replacement, (sequencer)->next }

bool show_has_models(const struct show *show) {
    const struct item_assets *items[] = LOADED_ITEMS(&show->sequencer);
    bool any = show->content.kind == CONTENT_MODEL || catalog_of(show)->model_count > 0;
    for (int i = 0; i < COUNT_OF(items); i++)
        any |= items[i] && (items[i]->item.model[0] || items[i]->stand_ins[SLOT_MODEL]);
    return any;
}

static bool is_listing(const struct show *show) {
    return show->awaits_listing || (show->listing && show->listing->is_pending);
}

struct show_report show_report(const struct show *show) {
    const struct sequencer *sequencer = &show->sequencer;
    const struct item_assets *current = sequencer->current, *items[] = LOADED_ITEMS(sequencer);
    bool is_sliding = sequencer->state == SEQUENCER_SLIDING;
    struct show_report report = {
        .has_picture = current,
        .is_up_to_date = is_sliding ? sequencer->next_revision == sequencer->revision
                                    : sequencer->state != SEQUENCER_REPLACING,
        .is_listing = is_listing(show),
        .is_steered = show->steering.is_active,
        .has_models = show_has_models(show),
        .item_count = show->playlist ? playlist_timeline(show->playlist).count : 0,
        .has_schedules = catalog_of(show)->scheduled_count > 0,
        .catalog = show->catalog};
    report.is_loading =
        report.is_listing || !report.is_up_to_date || item_assets_are_pending(current);
    for (int i = 0; i < COUNT_OF(items); i++)
        report.detail_px = MAX_OF(report.detail_px, items[i] ? items[i]->detail_px : 0);
    if (current) {
        const struct visit *visit = &current->visit;
        report.item = visit->item + 1;
        const struct look *look = &current->item.look;
        report.may_adapt_detail = report.has_models && !show->screens.budget.is_lean &&
                                  look->detail == DETAIL_AUTO && !look_is_classic(look);
        report.is_moving = is_sliding || item_assets_animation_s(current) > 0 ||
                           (look_has_stops(look) ? current->is_turning : look->spin_deg_per_s != 0);
        report.is_scheduled = current->item.is_scheduled;
        report.is_at_start =
            !is_sliding && !visit->item && !visit->round && !visit->zero_ns && !show->stopped_at_ns;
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
        const struct picture *flat[] = {scene->backdrop, scene->logo.picture, scene->qr.picture,
                                        overlay_assets_for(&show->notice, viewport, false).picture};
        for (int j = 0; j < COUNT_OF(flat); j++)
            hash = hash_picture(hash, flat[j]);
        for (int face = 0; face < FACE_COUNT; face++)
            if (!scene_hides_face(scene, &show->steering.nudge, face, time_ns))
                hash = hash_picture(hash_picture(hash, scene->faces[face]),
                                    scene->captions[face].picture);
        hash = hash_picture(hash, scene->environment ? &scene->environment->full : NULL);
        hash += scene->model ? scene->model->id : 0;
    }
    return hash;
}

static bool is_folder(const struct show *show) {
    return show->content.kind == CONTENT_FOLDER;
}

/* In a folder, a broken backdrop or logo is one more file that is left out. */
static bool has_lost_named_file(const struct item_assets *assets) {
    return (!assets->item.backdrop.is_confined && entry_is_lost(assets->backdrop.entries[0])) ||
           (!assets->item.logo.is_confined && entry_is_lost(assets->logo.entries[0]));
}

bool show_lacks_content(const struct show *show) {
    const struct item_assets *current = show->sequencer.current;
    struct show_problems problems = show_problems(show);
    return item_assets_have_lost_one(current) || has_lost_named_file(current) ||
           (playlist_is_all_left_out(show->playlist) && !current->item.is_empty) ||
           (is_folder(show) && catalog_of(show)->item_count == 0 &&
            problems.in_listing->count + problems.in_files->count > 0);
}

/* A folder that is waiting for its hours, or is over, is as the owner has asked. */
static bool is_any_item_kept_off_by_fault(const struct show *show) {
    const struct catalog *catalog = catalog_of(show);
    const enum folder_state *states = playlist_schedules(show->playlist)->states;
    for (int i = 0; i < catalog->item_count; i++) {
        enum folder_state state = states[catalog->items[i].folder];
        if (state == FOLDER_OPEN || state == FOLDER_IN_DOUBT || state == FOLDER_WITHHELD)
            return true;
    }
    return false;
}

enum content_state show_content_state(const struct show *show) {
    const struct item_assets *current = show->sequencer.current;
    if (!current || !show->playlist)
        return CONTENT_LOADING;
    if (!is_folder(show))
        return item_assets_have_lost_one(current) ? CONTENT_BROKEN : CONTENT_PLAYING;
    if (catalog_of(show)->item_count == 0) {
        struct show_problems problems = show_problems(show);
        return problems.in_listing->count > 0 || !show->catalog ? CONTENT_BROKEN : CONTENT_EMPTY;
    }
    if (!playlist_is_all_left_out(show->playlist))
        return CONTENT_PLAYING;
    return is_any_item_kept_off_by_fault(show) ? CONTENT_BROKEN : CONTENT_NOTHING_DUE;
}

static void add_folder_problems(const struct show *show, struct problems *problems) {
    const struct catalog *catalog = catalog_of(show);
    entry_report(show->listing, problems);
    if (catalog->folder_count > 0 && catalog->item_count == 0 && !show->content.may_be_empty &&
        !catalog->folders[0].backdrop && !catalog->folders[0].logo)
        problems_add(problems, ABOUT(PROBLEM_EMPTY, show->content.path),
                     "there is no picture or model in this folder");
    for (int i = 0; catalog->scheduled_count > 0 && i < catalog->folder_count; i++) {
        const enum folder_state *states = playlist_schedules(show->playlist)->states;
        int parent = catalog->folders[i].parent;
        const char *path = catalog->folders[i].path;
        if (states[i] == FOLDER_IN_DOUBT && (parent < 0 || states[parent] != FOLDER_IN_DOUBT))
            problems_add(problems, ABOUT(PROBLEM_CLOCK, path),
                         "not shown, as it has dates and the clock cannot be trusted; give the "
                         "board network time, or an RTC");
        if (show->content.lacks_timezone && catalog->folders[i].schedule && states[i] < FOLDER_OFF)
            problems_add(problems, ABOUT(PROBLEM_TIMEZONE, show->content.main_settings),
                         NO_TIMEZONE);
    }
}

void show_report_hidden_pictures(const struct item *item, struct problems *problems) {
    if (item->hidden_picture[0])
        problems_add(
            problems, ABOUT(PROBLEM_UNPLAYABLE, item->hidden_picture),
            "it never faces the viewer, as front, right, back and left each have a picture "
            "of their own; rename those four, or move the others to another folder");
}

/* The others are in the failures' own list already. These last only until a retry has worked. */
static void add_temporary(const struct library_entry *entry, struct problems *problems) {
    if (entry_will_retry(entry))
        entry_report(entry, problems);
}

void show_gather_problems(struct show *show) {
    /* A file that is missed before the folder has been listed again has probably been deleted. */
    uint64_t version = show->failures.version + library_version(show->library);
    if (version == show->gathered_version || is_listing(show))
        return;
    show->gathered_version = version;
    show->problems_version++;

    struct problems *problems = &show->problems;
    problems_clear(problems);
    if (is_folder(show)) /* a lone file's own import says what is wrong with it */
        add_folder_problems(show, problems);
    problems_add_all(problems, &show->failures.problems);
    problems_add_all(problems, &show->gpu_problems);
    for (int i = 0; i < FAILURES_RETRIED_MAX; i++)
        add_temporary(show->failures.retried[i], problems);
    const struct item_assets *items[] = LOADED_ITEMS(&show->sequencer);
    for (int i = 0; i < COUNT_OF(items); i++) {
        const struct library_entry *entry;
        if (items[i])
            show_report_hidden_pictures(&items[i]->item, problems);
        for (int at = 0; items[i] && (entry = item_assets_next(items[i], &at));)
            add_temporary(entry, problems);
    }
}

struct show_problems show_problems(const struct show *show) {
    static const struct problems none;
    return (struct show_problems){&catalog_of(show)->settings_problems,
                                  show->catalog ? &show->catalog->notes : &none, &show->problems,
                                  show->problems_version};
}
