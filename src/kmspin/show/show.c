/* The show itself: what it is told, and how it keeps the playlist and the sequencer in step. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "scene/stops.h"
#include "show/engine/state.h"

struct show *show_create(struct library *library) {
    struct show *show = alloc_zeroed(1, sizeof *show);
    show->library = library;
    show->failures.library = library;
    show->sequencer = (struct sequencer){
        .library = library, .failures = &show->failures, .screens = &show->screens};
    show->pace = PACE_STOPPED;
    return show;
}

static void set_playlist(struct show *show, struct playlist *playlist) {
    playlist_destroy(show->playlist);
    show->playlist = playlist;
    show->has_new_picture |= sequencer_restart(&show->sequencer, playlist);
}

static void forget_folder(struct show *show) {
    set_playlist(show, NULL);
    asset_destroy(show->catalog);
    library_release(show->library, show->listing);
    show->catalog = NULL;
    show->listing = NULL;
    show->problems_version++;
}

void show_destroy(struct show *show) {
    if (!show)
        return;
    forget_folder(show);
    sequencer_clear(&show->sequencer);
    failures_clear(&show->failures);
    overlay_assets_clear(&show->notice, show->library);
    problems_clear(&show->gpu_problems);
    problems_clear(&show->problems);
    hash_set_clear(&show->postponed);
    free(show);
}

static void make_playlist(struct show *show, bool is_same_content) {
    struct hash_set last_good = {0};
    for (const struct library_entry *entry = NULL; (entry = library_next(show->library, entry));)
        if (entry->asset && import_request_is_face(entry->request))
            hash_set_add(&last_good, hash_text(HASH_START, entry->request->subject));
    set_playlist(show, playlist_create(&show->settings, &show->content,
                                       show->catalog ? &show->catalog->catalog : NULL, &last_good,
                                       show->ignores_schedules ? NULL : &show->local_time,
                                       screens_aspect(&show->screens)));
    hash_set_clear(&last_good);
    failures_apply(&show->failures, show->playlist, is_same_content);
    const struct catalog *catalog = show_catalog(show);
    for (int i = 0; i < catalog->picture_count; i++)
        if (hash_set_has(&show->postponed, catalog->pictures[i].path_hash))
            playlist_postpone(show->playlist, catalog->pictures[i].path);
}

void show_postpone(struct show *show, struct hash_set paths) {
    hash_set_clear(&show->postponed);
    show->postponed = paths;
    if (show->playlist)
        make_playlist(show, true);
    show->needs_run = true;
}

/* New settings or screens make new requests, which may succeed where the old requests failed. */
static void try_everything_again(struct show *show) {
    failures_clear(&show->failures);
    problems_clear(&show->gpu_problems);
    if (show->playlist)
        make_playlist(show, false);
}

static bool is_same_bytes(const void *one, const void *other, size_t size) {
    return memcmp(one, other, size) == 0;
}

/* The request's subject is empty if there is nothing to list. */
static struct import_request listing_request(const struct item_settings *settings,
                                             const struct content *content) {
    if (content->kind != CONTENT_FOLDER)
        return (struct import_request){
            .kind = IMPORT_FILE_CATALOG,
            .subject = content->kind == CONTENT_NONE ? settings->texture.path : content->path};
    return (struct import_request){IMPORT_CATALOG, content->path, content->path,
                                   .catalog = {content->main_settings, settings->backdrop.path,
                                               settings->logo.path, settings->shader}};
}

void show_load(struct show *show, const struct item_settings *settings,
               const struct content *content, enum load_cause cause) {
    struct import_request request = listing_request(settings, content);
    bool is_same_content =
        content->kind == show->content.kind &&
        strcmp(request.subject, show->listing ? show->listing->request->subject : "") == 0;
    bool is_same = is_same_content && is_same_bytes(settings, &show->settings, sizeof *settings);
    show->requests_version += !is_same;
    show->settings = *settings;
    show->content = *content;
    if (!is_same_content)
        forget_folder(show);
    /* New settings do not wait for the folder to be listed again. */
    if (!is_same || cause == LOAD_ON_REQUEST)
        try_everything_again(show);
    library_refresh(show->library);
    struct library_entry *before = show->listing;
    show->listing = request.subject[0] ? library_acquire(show->library, &request) : NULL;
    library_release(show->library, before);
    show->awaits_listing = show->needs_run = true;
}

void show_set_local_time(struct show *show, struct local_time time) {
    show->local_time = time;
}

/* The show keeps the catalog itself, as the playlist points into it. */
static bool take_catalog(struct show *show) {
    struct asset *old = show->catalog;
    if (!show->listing || !show->listing->asset)
        return false;
    show->catalog = library_take_asset(show->listing);
    if (old && old->catalog.settings_hash != show->catalog->catalog.settings_hash) {
        failures_clear(&show->failures);
        show->requests_version++;
    }
    make_playlist(show, false);
    asset_destroy(old);
    return true;
}

void show_update_playlist(struct show *show, int64_t now_ns) {
    bool has_listing_ended = show->awaits_listing && !(show->listing && show->listing->is_pending);
    show->awaits_listing &= !has_listing_ended;
    if (take_catalog(show))
        return;
    if (has_listing_ended ||
        (show->playlist &&
         (failures_have_passed(&show->failures, now_ns) ||
          !folder_schedules_are_valid_at(playlist_schedules(show->playlist), show->local_time))))
        make_playlist(show, !has_listing_ended);
}

static void set_notice(struct show *show) {
    overlay_assets_set_notice(&show->notice, show->library, &show->screens,
                              show->is_notice_a_warning, show->notice_text, show->notice_link);
    show->needs_run = true;
}

/* Whether the text and pictures that were made for one set of screens suit the other set. */
static bool screens_have_same_sizes(const struct screens *one, const struct screens *other) {
    bool same = one->count == other->count;
    for (int i = 0; same && i < one->count; i++) {
        int widths_px[2], heights_px[2];
        viewport_upright_size(&one->viewports[i], &widths_px[0], &heights_px[0]);
        viewport_upright_size(&other->viewports[i], &widths_px[1], &heights_px[1]);
        same = widths_px[0] == widths_px[1] && heights_px[0] == heights_px[1];
    }
    return same;
}

void show_set_screens(struct show *show, const struct screens *screens) {
    bool has_same_sizes =
        screens_have_same_sizes(screens, &show->screens) &&
        screens_picture_side_px(screens) == screens_picture_side_px(&show->screens);
    bool has_same_budget =
        is_same_bytes(&screens->budget, &show->screens.budget, sizeof screens->budget);
    show->screens = *screens;
    if (has_same_sizes && (has_same_budget || !show_has_models(show)))
        return;
    show->requests_version++;
    try_everything_again(show);
    set_notice(show);
}

const struct screens *show_screens(const struct show *show) {
    return &show->screens;
}

void show_set_notice(struct show *show, const char *text, const char *link, bool is_warning) {
    if (strcmp(text, show->notice_text) == 0 && strcmp(link, show->notice_link) == 0 &&
        is_warning == show->is_notice_a_warning)
        return;
    show->is_notice_a_warning = is_warning;
    text_format(show->notice_link, sizeof show->notice_link, "%s", link);
    text_format(show->notice_text, sizeof show->notice_text, "%s", text);
    set_notice(show);
    show->has_new_picture = true;
}

int64_t show_time_ns(const struct show *show, int64_t moment_ns) {
    return show->pace == PACE_RUNNING ? MAX_OF(moment_ns - show->zero_ns, show->drawn_ns)
                                      : show->stopped_at_ns;
}

int64_t show_zero_ns(const struct show *show) {
    return show->zero_ns;
}

void show_run_clock(struct show *show, bool should_run, int64_t now_ns) {
    if (should_run == (show->pace == PACE_RUNNING))
        return;
    show->stopped_at_ns = show_time_ns(show, now_ns);
    show->zero_ns = now_ns - show->stopped_at_ns;
    show->pace = should_run ? PACE_RUNNING : PACE_STOPPED;
    show->has_new_picture |= show_has_clip(show);
    show->needs_run = true;
}

void show_start_from(struct show *show, int64_t time_ns) {
    show->stopped_at_ns = time_ns;
}

static void declare_needs(struct show *show, const struct moment *now) {
    library_reset_priorities(show->library);
    library_prioritise(show->listing, PRIORITY_CATALOG);
    sequencer_declare_needs(&show->sequencer, now);
    for (int i = 0; i < SCREENS_MAX; i++) {
        library_prioritise(show->notice.entries[i], PRIORITY_ON_SCREEN);
        library_need_on_gpu(show->notice.entries[i]);
    }
    library_fit_gpu(show->library, (size_t)show->screens.budget.item_mb * 2 << 20);
}

static void play(struct show *show, int64_t now_ns) {
    struct steering *steering = &show->steering;
    show_update_playlist(show, now_ns);
    struct moment now = {show_time_ns(show, now_ns), show->pace, steering->is_active,
                         steering->nudge};
    unsigned news = sequencer_run(&show->sequencer, &now);
    bool has_thawed =
        steering->is_frozen && (news & NEWS_NEXT_ITEM || !sequencer_is_leaving(&show->sequencer));
    if (has_thawed || (news & NEWS_NEXT_ITEM && !steering->is_active)) {
        *steering = (struct steering){0}; /* the next item came in without the nudge */
        news |= NEWS_PICTURE;
    }
    show->has_new_picture |= news & NEWS_PICTURE;
    show->has_new_slots |= news & NEWS_SLOTS;
    now.nudge = steering->nudge;
    declare_needs(show, &now);
    show_gather_problems(show);
}

bool show_run(struct show *show, int64_t now_ns) {
    if (show->needs_run) /* first, so that the library knows what to start with */
        play(show, now_ns);
    library_run(show->library, now_ns);
    play(show, now_ns);
    /* Most of what loads is out of sight, and no reason to draw a resting object again. */
    bool changed = show->has_new_picture;
    if (changed || show->has_new_slots || show->library_version != library_version(show->library)) {
        uint64_t before = show->sight_hash;
        show->sight_hash = show_sight_hash(show, show_time_ns(show, now_ns));
        changed |= show->sight_hash != before;
    }
    show->library_version = library_version(show->library);
    show->needs_run = show->has_new_picture = show->has_new_slots = false;
    return changed;
}

int64_t show_wake_ns(const struct show *show) {
    if (show->needs_run)
        return 0;
    int64_t wake_ns = library_wake_ns(show->library);
    if (show->playlist)
        wake_ns = MIN_OF(wake_ns, failures_wake_ns(&show->failures));
    int64_t due_ns = sequencer_wake_ns(&show->sequencer);
    bool is_coming = due_ns != NEVER_NS && show->pace == PACE_RUNNING && !show->steering.is_active;
    return is_coming ? MIN_OF(wake_ns, show->zero_ns + due_ns) : wake_ns;
}

int64_t show_advance(struct show *show, int64_t present_ns) {
    const struct look *look = &show->sequencer.current->item.look;
    bool spins = show->pace == PACE_RUNNING &&
                 !look_has_stops(look); /* an object with stops waits for the visitor */
    steering_advance(&show->steering, present_ns, spins ? look->spin_deg_per_s : 0);
    int64_t time_ns = show_time_ns(show, present_ns);
    if (show->pace == PACE_RUNNING && show_has_clip(show)) {
        show->drawn_ns = time_ns;
        if (sequencer_wake_ns(&show->sequencer) <= time_ns)
            play(show, present_ns);
    }
    return time_ns;
}

void show_compose(const struct show *show, const struct viewport *viewport,
                  struct composition *composition) {
    sequencer_compose(&show->sequencer, viewport, composition);
    composition->nudge = show->steering.nudge;
    composition->notice = overlay_assets_for(&show->notice, viewport, NULL);
}

bool show_reject(struct show *show, const void *part, const struct error *why, int64_t now_ns) {
    if (!part || !library_reject(show->library, part, why))
        return false;
    play(show, now_ns);
    return true;
}

void show_add_problem(struct show *show, const struct error *problem) {
    show->failures.version +=
        problems_add(&show->gpu_problems, ABOUT(PROBLEM_GPU, ""), "%s", problem->text);
}
