#include "app/player.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "app/first_frame.h"
#include "app/painting.h"
#include "app/settings.h"
#include "assets/posters.h"
#include "base/clock.h"
#include "kms/console.h"
#include "service/service.h"

static void tell_problems(struct player *player) {
    const struct content *content = &player->stage->content;
    notice_log(&player->notice, (const struct problems *[]){&player->mistakes, &content->mistakes,
                                                            &content->problems, NULL});
}

static void watch_files(struct player *player) {
    watch_begin(player->watch);
    content_watch(&player->stage->content, player->watch);
    watch_end(player->watch);
}

static void use_settings(struct player *player, bool retry_failed) {
    player->config = player->from_file;
    settings_finish(player->options, &player->config);
    opening_set_schedule(&player->hours, &player->config.schedule);
    stage_load(player->stage, &player->from_file, retry_failed);
    watch_files(player);
    tell_problems(player);
}

struct player *player_create(const struct options *options) {
    struct player *player = alloc_zeroed(1, sizeof *player);
    player->options = options;
    player->started_ns = clock_now_ns();
    player->tv_told = TOGGLE_AUTO;
    if (!settings_read(options, &player->from_file, &player->mistakes) && options->config_path) {
        log_error("%s", player->mistakes.texts[0]);
        player_destroy(player);
        return NULL;
    }
    int inherited_fd = service_inherited_card();
    player->is_after_crash = inherited_fd >= 0;
    notice_init(&player->notice, player->is_after_crash);
    struct library_hooks hooks = painting_library_hooks(player);
    player->stage = stage_create(options, &hooks);
    player->watch = watch_create();
    use_settings(player, false);
    struct painter painter = painting_painter(player);
    player->display = display_create(&player->config.display, &painter, inherited_fd);
    return player;
}

void player_destroy(struct player *player) {
    if (!player)
        return;
    /* The console repaints only once the card has no master. */
    display_destroy(player->display);
    console_release(player->console);
    for (int i = 0; i < COUNT_OF(player->poster_jobs); i++)
        posters_finish(player->poster_jobs[i]);
    if (player->stage)
        notice_clear(&player->notice, player->stage->library);
    stage_destroy(player->stage);
    watch_destroy(player->watch);
    problems_clear(&player->mistakes);
    free(player);
}

void player_reload(struct player *player, bool retry_failed) {
    struct config config;
    struct display_wish before = player->config.display;
    problems_clear(&player->mistakes);
    if (settings_read(player->options, &config, &player->mistakes))
        player->from_file = config;
    use_settings(player, retry_failed);
    /* A probe costs frames, and a new photo is no reason for one. */
    if (retry_failed ||
        memcmp((char *)&before, (char *)&player->config.display, sizeof before) != 0)
        display_set_wish(player->display, &player->config.display);
}

void player_gesture(void *context, const struct gesture *gesture) {
    struct player *player = context;
    enum display_state state = display_report(player->display).state;
    if (gesture->kind == GESTURE_QUIT)
        player->wants_to_quit |= state != DISPLAY_AWAY;
    else if (gesture->kind == GESTURE_PAUSE)
        player->is_paused ^= state == DISPLAY_SHOWING;
    else if (state == DISPLAY_SHOWING && player->config.touch == TOGGLE_ON)
        steering_apply(&player->steering, gesture);
}

int64_t player_time_ns(const struct player *player, int64_t moment_ns) {
    return player->is_clock_running ? MAX_OF(moment_ns - player->clock_zero_ns, 0)
                                    : player->stopped_at_ns;
}

static void run_clock(struct player *player, bool should_run) {
    int64_t now_ns = clock_now_ns();
    player->stopped_at_ns = player_time_ns(player, now_ns);
    player->clock_zero_ns = now_ns - player->stopped_at_ns;
    player->is_clock_running = should_run;
}

static void keep_hours(struct player *player, const struct display_report *report) {
    struct opening_hours *hours = &player->hours;
    if (clock_now_ns() >= hours->recheck_ns)
        opening_decide(hours);
    display_set_power(player->display, hours->is_open);

    /* A TV is left alone unless there are hours to keep, or we were the ones to put it to sleep. */
    enum toggle wanted = hours->is_open ? TOGGLE_ON : TOGGLE_OFF;
    if (report->card && player->config.cec && wanted != player->tv_told &&
        (hours->is_decided || player->tv_told == TOGGLE_OFF)) {
        cec_request(&player->cec, hours->is_open);
        player->tv_told = wanted;
    }
    cec_run(&player->cec, report->card, player->config.display.connector, clock_now_ns());
}

/* With no display or no GPU for the moment, the content stays as it was made for the last. */
static void describe_screens(struct player *player, const struct display_report *report) {
    struct screens screens = player->stage->screens;
    if (report->output_count > 0)
        screens.count = MIN_OF(report->output_count, SCREENS_MAX);
    for (int i = 0; i < MIN_OF(report->output_count, SCREENS_MAX); i++)
        screens.viewports[i] = output_best_viewport(report->outputs[i]);
    if (report->gpu)
        screens.budget =
            model_budget_for(gpu_info(report->gpu)->renderer, gpu_info(report->gpu)->is_software);
    else if (!screens.budget.triangles && report->state == DISPLAY_WAITING)
        screens.budget = model_budget_for("", true);
    stage_set_screens(player->stage, &screens);
}

static void run_stage(struct player *player, bool is_lit) {
    struct stage *stage = player->stage;
    int64_t now_ns = clock_now_ns();
    if (watch_take(player->watch, now_ns))
        player_reload(player, false);
    bool was_loading = stage_is_loading(stage);
    bool has_news = library_run(stage->library, now_ns);
    const struct cast *before = stage->shown;
    bool changed = stage_run(stage, player_time_ns(player, now_ns), &player->steering.nudge,
                             player->steering.is_active, has_news);
    if (was_loading && !stage_is_loading(stage))
        watch_files(player);
    else if (stage->shown != before && !player->steering.is_active)
        player->steering.nudge = (struct nudge){0}; /* the next item came in without it */
    if (has_news || was_loading)
        tell_problems(player);
    changed |= notice_update(&player->notice, stage->library, &stage->screens, is_lit);
    if (changed || has_news)
        display_redraw(player->display);
}

static enum activity activity_of(const struct player *player) {
    const struct stage *stage = player->stage;
    /* The first frame waits for content that suits the screen, or it would visibly change. */
    if (!stage->shown || (player->activity == ACTIVITY_NOT_READY && stage_is_loading(stage)))
        return ACTIVITY_NOT_READY;
    bool moves = (stage_is_moving(stage) && !player->is_paused) || player->steering.is_active;
    return moves || player->options->frames ? ACTIVITY_MOVING : ACTIVITY_STILL;
}

static void follow_display(struct player *player) {
    struct display_report report = display_report(player->display);
    /* Not for a poster: the animation takes over from the very pose that it shows. */
    bool is_lit = report.state == DISPLAY_SHOWING && display_has_drawn(player->display);
    if (is_lit && !player->has_begun) {
        first_frame_keep(player);
#ifdef __GLIBC__
        malloc_trim(0); /* the shader compiler has left megabytes of freed heap behind */
#endif
    }
    player->has_begun |= is_lit;
    run_clock(player, is_lit && !player->is_paused);
    keep_hours(player, &report);
    describe_screens(player, &report);
    run_stage(player, is_lit);
    player->activity = activity_of(player);
    display_set_depth(player->display, stage_has_models(player->stage));
    display_set_activity(player->display, player->activity);
}

/* Before, so that the frame is current; after, so that the wake time is. */
void player_run(struct player *player) {
    follow_display(player);
    display_run(player->display);
    follow_display(player);
}

int64_t player_wake_ns(const struct player *player) {
    const struct stage *stage = player->stage;
    int64_t show_ns = stage_wake_ns(stage);
    bool show_waits =
        show_ns == NEVER_NS || !player->is_clock_running || player->steering.is_active;
    const int64_t times_ns[] = {
        stage_has_work(stage) ? 0 : NEVER_NS,
        show_waits ? NEVER_NS : show_ns + player->clock_zero_ns,
        library_wake_ns(stage->library),
        watch_wake_ns(player->watch),
        notice_wake_ns(&player->notice),
        player->hours.recheck_ns,
        cec_wake_ns(&player->cec),
        display_wake_ns(player->display),
    };
    int64_t wake_ns = NEVER_NS;
    for (int i = 0; i < COUNT_OF(times_ns); i++)
        wake_ns = MIN_OF(wake_ns, times_ns[i]);
    return wake_ns;
}
