#include "app/stage.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

struct stage *stage_create(const struct options *options, const struct library_hooks *hooks) {
    struct stage *stage = alloc_zeroed(1, sizeof *stage);
    stage->library = library_create(hooks);
    stage->slide_start_ns = NEVER_NS;
    content_init(&stage->content, options, stage->library);
    return stage;
}

static void replace(struct cast **place, struct cast *cast) {
    cast_destroy(*place);
    *place = cast;
}

void stage_destroy(struct stage *stage) {
    if (!stage)
        return;
    cast_destroy(stage->shown);
    cast_destroy(stage->coming);
    cast_destroy(stage->next);
    content_clear(&stage->content);
    library_destroy(stage->library);
    free(stage);
}

static bool is_sliding(const struct stage *stage) {
    return stage->slide_start_ns != NEVER_NS;
}

/* The casts in the wings stay until new ones have borrowed what they share with them. */
static void make_stale(struct stage *stage) {
    stage->is_stale = stage->needs_casting = true;
}

void stage_load(struct stage *stage, const struct config *config, bool retry_failed) {
    content_load(&stage->content, config, retry_failed);
    make_stale(stage);
}

void stage_set_screens(struct stage *stage, const struct screens *screens) {
    bool same = screens->count == stage->screens.count &&
                (memcmp(&screens->budget, &stage->screens.budget, sizeof screens->budget) == 0 ||
                 !stage_has_models(stage));
    for (int i = 0; same && i < screens->count; i++) {
        int sizes[2][2];
        scene_upright_size(&screens->viewports[i], &sizes[0][0], &sizes[0][1]);
        scene_upright_size(&stage->screens.viewports[i], &sizes[1][0], &sizes[1][1]);
        same = memcmp(sizes[0], sizes[1], sizeof sizes[0]) == 0;
    }
    stage->screens = *screens;
    if (!same)
        make_stale(stage);
}

/* The same item at the same point of its spin if it is still there, or else the first. */
static bool choose_visit(const struct stage *stage, int64_t time_ns, struct visit *visit) {
    const struct programme *programme = stage->content.programme;
    struct playlist playlist = programme_playlist(programme);
    if (!stage->shown)
        return playlist_seek(&playlist, time_ns, visit);
    int item = programme_find(programme, stage->shown->act.identity);
    if (item >= 0) {
        *visit = stage->shown->visit;
        visit->item = item;
        return true;
    }
    if (!playlist_seek(&playlist, 0, visit))
        return false;
    visit_start_at(visit, time_ns);
    return true;
}

static void recast(struct stage *stage, int64_t time_ns) {
    struct visit visit = {0};
    bool has_any = choose_visit(stage, time_ns, &visit);
    struct cast *cast = NULL;
    /* If all that there is has turned out broken, the last good picture stays. With none, the first
     * item is cast all the same, and shows the built-in one. */
    if (has_any || !stage->shown) {
        cast = cast_create(stage->library, stage->content.programme, &visit, &stage->screens);
        cast_update(cast, stage->content.programme, time_ns, NULL);
    }
    replace(&stage->coming, cast);
    stage->needs_casting = false;
}

/* Takes what has turned out broken off the programme. Returns whether that changed it. */
static bool leave_out_failures(struct stage *stage, const struct cast *cast) {
    bool changed = false;
    int index = 0;
    cast_report(cast, &stage->content.problems);
    for (const char *path; (path = cast_next_failure(cast, &index));)
        changed |= programme_leave_out(stage->content.programme, path);
    return changed;
}

static bool bring_on_coming(struct stage *stage, int64_t time_ns) {
    struct cast *coming = stage->coming;
    cast_update(coming, stage->content.programme, time_ns, NULL);
    if (!cast_is_ready(coming))
        return false;
    if (leave_out_failures(stage, coming)) {
        stage->needs_casting = true;
        return false;
    }
    if (stage->shown)
        cast_fall_back(coming, stage->shown);
    replace(&stage->shown, coming);
    stage->coming = NULL;
    stage->is_stale = false;
    stage->needs_next = true;
    return true;
}

static void cast_next(struct stage *stage) {
    struct playlist playlist = programme_playlist(stage->content.programme);
    const struct visit *now = &stage->shown->visit;
    struct visit visit;
    struct cast *cast = NULL;
    if (playlist_next(&playlist, now, &visit) &&
        (visit.item != now->item || cast_needs_visits(stage->shown))) {
        cast = cast_create(stage->library, stage->content.programme, &visit, &stage->screens);
        cast_update(cast, stage->content.programme, visit.start_ns, NULL);
    }
    replace(&stage->next, cast);
    stage->needs_next = false;
}

static int64_t due_ns(const struct stage *stage) {
    struct playlist playlist = programme_playlist(stage->content.programme);
    return stage->next->visit.start_ns - playlist_slide_ns(&playlist, stage->shown->visit.item);
}

static void slide_when_due(struct stage *stage, int64_t time_ns, bool is_held) {
    struct cast *next = stage->next;
    cast_update(next, stage->content.programme, next->visit.start_ns, NULL);
    if (!cast_is_ready(next))
        return;
    int64_t start_ns = due_ns(stage);
    if (!stage->is_skipping && (is_held || time_ns < start_ns))
        return;
    /* On time, the playlist does not drift. Skipped or late, it goes on from here. */
    stage->slide_ns = next->visit.start_ns - start_ns;
    bool is_on_time = time_ns >= start_ns && time_ns - start_ns < stage->slide_ns / 8;
    stage->slide_start_ns = is_on_time || stage->is_seeking ? start_ns : time_ns;
    visit_start_at(&next->visit, stage->slide_start_ns + stage->slide_ns);
    stage->is_skipping = false;
}

static bool finish_slide(struct stage *stage, int64_t time_ns) {
    if (time_ns - stage->slide_start_ns < stage->slide_ns)
        return false;
    replace(&stage->shown, stage->next);
    stage->next = NULL;
    stage->slide_start_ns = NEVER_NS;
    stage->needs_next = true;
    return true;
}

/* A model is not imported before it is known what it has to suit. */
static bool can_cast(const struct stage *stage) {
    return stage->content.programme &&
           (stage->screens.budget.triangles || !stage_has_models(stage));
}

bool stage_run(struct stage *stage, int64_t time_ns, const struct nudge *nudge, bool is_held,
               bool has_news) {
    has_news |= content_finish(&stage->content);
    if (is_sliding(stage))
        return finish_slide(stage, time_ns);
    if (!can_cast(stage))
        return false;
    if (stage->needs_casting)
        recast(stage, time_ns);
    bool changed = stage->coming && bring_on_coming(stage, time_ns);
    if (stage->is_stale)
        return false;

    if (has_news && leave_out_failures(stage, stage->shown)) {
        cast_recount(stage->shown, stage->content.programme);
        stage->needs_next = true;
    }
    changed |= cast_update(stage->shown, stage->content.programme, time_ns, nudge);
    if (has_news && stage->next && leave_out_failures(stage, stage->next))
        stage->needs_next = true;
    if (stage->needs_next)
        cast_next(stage);
    if (stage->next)
        slide_when_due(stage, time_ns, is_held);
    stage->is_skipping &= stage->next != NULL;
    return changed;
}

int64_t stage_wake_ns(const struct stage *stage) {
    if (is_sliding(stage))
        return stage->slide_start_ns + stage->slide_ns;
    return !stage->is_stale && stage->next && cast_is_ready(stage->next) ? due_ns(stage) : NEVER_NS;
}

bool stage_has_work(const struct stage *stage) {
    const struct content *content = &stage->content;
    if (!content->programme)
        return !content->listing || !content->listing->is_pending;
    if (is_sliding(stage) || !can_cast(stage))
        return false;
    return stage->needs_casting || (stage->coming && cast_is_ready(stage->coming)) ||
           (!stage->is_stale && stage->needs_next);
}

bool stage_skip(struct stage *stage) {
    stage->is_skipping = stage->next != NULL;
    return stage->is_skipping;
}

static void run_until(struct stage *stage, int64_t time_ns, bool (*is_done)(const struct stage *)) {
    for (;;) {
        bool has_news = library_run(stage->library, clock_now_ns());
        stage_run(stage, time_ns, NULL, false, has_news);
        if (is_done(stage))
            return;
        clock_wait(library_fd(stage->library),
                   stage_has_work(stage) ? 0 : library_wake_ns(stage->library));
    }
}

static bool has_loaded(const struct stage *stage) {
    return !stage_is_loading(stage);
}

static bool has_next_loaded(const struct stage *stage) {
    return !stage->next || is_sliding(stage);
}

void stage_seek(struct stage *stage, int64_t time_ns) {
    stage->is_seeking = true;
    run_until(stage, time_ns, has_loaded);
    if (stage->next && time_ns >= due_ns(stage))
        run_until(stage, time_ns, has_next_loaded);
}

bool stage_is_loading(const struct stage *stage) {
    return !stage->content.programme || stage->needs_casting || stage->coming;
}

bool stage_lacks_content(const struct stage *stage) {
    const struct content *content = &stage->content;
    const struct catalog *catalog = content_catalog(content);
    struct playlist playlist = programme_playlist(content->programme);
    return cast_next_failure(stage->shown, &(int){0}) ||
           !playlist_seek(&playlist, 0, &(struct visit){0}) ||
           (content->listing && (!catalog || catalog->item_count == 0) &&
            content->problems.count > 0);
}

bool stage_is_moving(const struct stage *stage) {
    return is_sliding(stage) || stage->shown->act.config.look.spin_deg_per_s != 0;
}

bool stage_has_models(const struct stage *stage) {
    const struct catalog *catalog = content_catalog(&stage->content);
    const struct cast *casts[] = {stage->shown, stage->coming, stage->next};
    bool any = stage->content.source.is_model;
    for (int i = 0; i < COUNT_OF(casts); i++)
        any |= casts[i] && casts[i]->model;
    return any || (catalog && catalog->model_count > 0);
}

int stage_detail_px(const struct stage *stage) {
    const struct cast *casts[] = {stage->shown, stage->coming, stage->next};
    int detail_px = 0;
    for (int i = 0; i < COUNT_OF(casts); i++)
        detail_px = casts[i] ? MAX_OF(detail_px, casts[i]->detail_px) : detail_px;
    return detail_px;
}

void stage_staging(const struct stage *stage, const struct viewport *viewport,
                   struct staging *staging) {
    *staging = (struct staging){0};
    cast_scene(stage->shown, viewport, &staging->scenes[0]);
    if (is_sliding(stage)) {
        cast_scene(stage->next, viewport, &staging->scenes[1]);
        staging->slide_start_ns = stage->slide_start_ns;
        staging->slide_ns = stage->slide_ns;
    }
}
