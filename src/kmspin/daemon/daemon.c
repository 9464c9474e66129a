#include "daemon/daemon.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "daemon/watch_list.h"
#include "kms/console.h"
#include "service/service.h"

/* Models are imported to suit the GPU, and in a normal boot the graphics device appears after the
 * service has started. If there is still no GPU after this long, models are imported to suit
 * software rendering, so that their problems are at least reported. */
#define GPU_AWAITED_NS (30 * NS_PER_S)

/* ---- What the display calls ---- */

static bool paint(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err) {
    return frame_draw(&((struct daemon *)context)->drawer, viewport, present_ns, err);
}

static bool stack(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct plane_stack *out) {
    return frame_stack(&((struct daemon *)context)->drawer, viewport, present_ns, out);
}

static int64_t next_change_ns(void *context) {
    return ((struct daemon *)context)->drawer.change_ns;
}

static void forget_gpu(void *context) {
    frame_forget_gpu(&((struct daemon *)context)->drawer);
}

static void device_changed(void *context, int fd) {
    struct daemon *daemon = context;
    service_keep_device(fd);
    /* Claim the terminal only once we are master. Until then it may belong to a desktop. */
    if (fd >= 0 && !daemon->console)
        daemon->console = console_claim(service_is_managed());
}

static struct poster_subject poster_subject_of(const struct daemon *daemon) {
    return (struct poster_subject){&daemon->settings.item, &daemon->content};
}

static void offer_poster(void *context, const struct kms_route *route,
                         const struct viewport *viewport, poster_fn *show, void *output) {
    struct daemon *daemon = context;
    /* After a crash, the last frame is still on screen. */
    if (!daemon->is_after_crash && daemon->settings.device.pattern == PATTERN_NONE)
        posters_offer(&daemon->posters, poster_subject_of(daemon), route, viewport, show, output);
}

/* ---- Starting, reloading and ending ---- */

static struct watch_list watch_list_of(const struct daemon *daemon) {
    return (struct watch_list){&daemon->settings, &daemon->content, daemon->library,
                               show_report(daemon->show).catalog};
}

static bool watch_files(struct daemon *daemon) {
    daemon->watched_hash = watch_list_hash(watch_list_of(daemon));
    return watch_list_apply(daemon->watch, watch_list_of(daemon));
}

static void use_settings(struct daemon *daemon, enum load_cause cause) {
    struct content before = daemon->content;
    settings_find_content(&daemon->options->settings, &daemon->settings, &daemon->content);
    if (strcmp(before.path, daemon->content.path) != 0)
        watch_forget_tree(daemon->watch);
    /* Watch the files before they are read, so that no change is missed in between. */
    watch_files(daemon);
    power_set_schedule(&daemon->power, &daemon->settings.device.schedule);
    clips_try_again(&daemon->video.clips);
    show_load(daemon->show, &daemon->settings.item, &daemon->content, cause);
}

struct daemon *daemon_create(const struct run_options *options) {
    struct daemon *daemon = alloc_zeroed(1, sizeof *daemon);
    daemon->options = options;
    daemon->started_ns = clock_now_ns();
    if (!settings_load(&options->settings, &daemon->settings, &daemon->mistakes) &&
        options->settings.path) {
        log_problems(&daemon->mistakes);
        daemon_destroy(daemon);
        return NULL;
    }
    int inherited_fd = service_inherited_device(&daemon->is_after_crash);
    daemon->notice = notice_start(daemon->is_after_crash);
    daemon->power = power_start(&daemon->wall_clock);
    daemon->gpu_awaited_until_ns =
        options->frames || options->no_wait ? 0 : daemon->started_ns + GPU_AWAITED_NS;

    struct uploader uploader = frame_uploader(&daemon->drawer);
    daemon->watch = watch_create();
    daemon->workers = workers_create(daemon->watch);
    daemon->library = library_create(workers_importer(daemon->workers), &uploader);
    daemon->show = daemon->drawer.show = show_create(daemon->library);
    daemon->video.clips.conversions.library = daemon->library;
    daemon->drawer.clips = &daemon->video.clips;
    daemon->drawer.instruments.forgetter = frame_forgetter(&daemon->drawer);
    use_settings(daemon, LOAD_FOR_CHANGE);

    struct painter painter = {daemon,       paint, forget_gpu,    device_changed,
                              offer_poster, stack, next_change_ns};
    daemon->display = daemon->drawer.display =
        display_create(&daemon->settings.device.display, &painter, inherited_fd);
    if (daemon->is_after_crash)
        display_count_recovery(daemon->display, "the process before this one died");
    return daemon;
}

/* A screen that is off must stay off through a restart, so the graphics device is handed over.
 * After a stop, the service manager closes the device and starts the login prompt, which brings the
 * console back. */
static void give_up_display(struct daemon *daemon) {
    if (daemon->display && service_is_managed() &&
        display_report(daemon->display).state == DISPLAY_OFF) {
        service_hand_over_device(display_fd(daemon->display));
        display_hand_over(daemon->display);
        console_hand_over(daemon->console);
    } else {
        display_destroy(
            /* The display goes first: the console repaints only once the graphics device is
             * free. */
            daemon->display);
        console_release(daemon->console);
    }
}

void daemon_destroy(struct daemon *daemon) {
    if (!daemon)
        return;
    give_up_display(daemon);
    instruments_clear(&daemon->drawer.instruments);
    posters_finish(&daemon->posters);
    video_clear(&daemon->video);
    show_destroy(daemon->show);
    library_destroy(daemon->library);
    workers_destroy(daemon->workers);
    watch_destroy(daemon->watch);
    problem_log_clear(&daemon->problems);
    problems_clear(&daemon->mistakes);
    free(daemon);
}

void daemon_reload(struct daemon *daemon, enum load_cause cause) {
    if (cause == LOAD_ON_REQUEST) {
        watch_settle(daemon->watch);
        if (daemon->gpu_awaited_until_ns != NEVER_NS)
            daemon->gpu_awaited_until_ns = 0;
    }
    struct settings fresh;
    struct display_config before = daemon->settings.device.display;
    const struct display_config *config = &daemon->settings.device.display;
    problems_clear(&daemon->mistakes);
    if (settings_load(&daemon->options->settings, &fresh, &daemon->mistakes))
        daemon->settings = fresh;
    use_settings(daemon, cause);
    /* A probe costs frames, and a new photo is no reason for one. */
    if (cause == LOAD_ON_REQUEST || memcmp((char *)&before, (char *)config, sizeof before) != 0)
        display_set_config(daemon->display, config);
}

/* ---- The user ---- */

void daemon_gesture(void *context, const struct gesture *gesture) {
    struct daemon *daemon = context;
    enum display_state state = display_report(daemon->display).state;
    if (gesture->kind == GESTURE_QUIT)
        daemon->wants_to_quit |= state != DISPLAY_AWAY;
    else if (gesture->kind == GESTURE_PAUSE)
        daemon->is_paused ^= state == DISPLAY_SHOWING;
    else if (state == DISPLAY_SHOWING && daemon->settings.device.touch == TOGGLE_ON)
        show_steer(daemon->show, gesture);
}

void daemon_leave_console(struct daemon *daemon) {
    if (!daemon->console)
        return;
    display_leave(daemon->display);
    console_allow_leaving(daemon->console);
}

void daemon_return_to_console(struct daemon *daemon) {
    if (!daemon->console)
        return;
    console_confirm_return(daemon->console);
    display_return(daemon->display);
}

/* ---- Keeping the show and the display in step ---- */

/* While there is no display or no GPU, the content keeps the sizes and limits that it last had. */
static void describe_screens(struct daemon *daemon, const struct display_report *report,
                             int64_t now_ns) {
    struct screens screens = *show_screens(daemon->show);
    if (report->output_count > 0)
        screens.count = MIN_OF(report->output_count, SCREENS_MAX);
    for (int i = 0; i < MIN_OF(report->output_count, SCREENS_MAX); i++)
        screens.viewports[i] = output_best_viewport(report->outputs[i]);
    if (report->gpu)
        screens.budget = gpu_info(report->gpu)->budget;
    else if (report->state != DISPLAY_STARTING && now_ns >= daemon->gpu_awaited_until_ns)
        screens.budget = gpu_budget_for("", true);
    if (screens.budget.triangles)
        daemon->gpu_awaited_until_ns = NEVER_NS;
    show_set_screens(daemon->show, &screens);
}

/* Which files a model names is known only once it has loaded. Those files may have changed before
 * the watch on them began, so the show is checked again. */
static void watch_sources(struct daemon *daemon) {
    if (daemon->watched_version == library_version(daemon->library))
        return;
    daemon->watched_version = library_version(daemon->library);
    if (daemon->watched_hash != watch_list_hash(watch_list_of(daemon)) && watch_files(daemon))
        show_load(daemon->show, &daemon->settings.item, &daemon->content, LOAD_FOR_CHANGE);
}

static enum activity activity_of(const struct daemon *daemon, const struct show_report *show) {
    /* The first frame waits for content that suits the screen, or it would visibly change. */
    if (!show->has_picture || (!show->is_up_to_date && !display_has_drawn(daemon->display)))
        return ACTIVITY_NOT_READY;
    enum pattern pattern = daemon->settings.device.pattern;
    bool moves = pattern != PATTERN_NONE
                     ? pattern == PATTERN_MOTION && !daemon->is_paused
                     : (show->is_moving && !daemon->is_paused) || show->is_steered;
    return moves || daemon->options->frames ? ACTIVITY_MOVING : ACTIVITY_STILL;
}

static void begin(struct daemon *daemon) {
    daemon->has_begun = true;
    const struct instruments *instruments = &daemon->drawer.instruments;
    if (instruments->pattern == PATTERN_NONE && !instruments->has_hud)
        posters_keep(&daemon->posters, poster_subject_of(daemon), &daemon->drawer, daemon->library);
#ifdef __GLIBC__
    malloc_trim(0); /* the shader compiler has left megabytes of freed heap behind */
#endif
}

/* A poster is the frame for time 0. If every display shows one, the GPU can start with the frame
 * after it. */
static void pass_posters(struct daemon *daemon, const struct display_report *report) {
    bool all = report->output_count > 0;
    for (int i = 0; i < report->output_count; i++)
        all &= report->outputs[i]->had_poster;
    show_start_from(daemon->show, all ? report->outputs[0]->clock.period_ns : 0);
}

static void play(struct daemon *daemon, bool is_playing, int64_t now_ns) {
    daemon->drawer.is_playing = is_playing;
    show_run_clock(daemon->show, is_playing, now_ns);
    if (!is_playing)
        clips_sound(&daemon->video.clips, NULL, 0);
    video_configure(&daemon->video, daemon->show, daemon->settings.device.convert);
    bool has_changed = show_run(daemon->show, now_ns);
    video_configure(&daemon->video, daemon->show, daemon->settings.device.convert);
    if (video_run(&daemon->video, daemon->show, watch_is_copying(daemon->watch), now_ns) ||
        has_changed)
        display_redraw(daemon->display);
}

static void set_instruments(struct daemon *daemon, int64_t now_ns) {
    const struct device_settings *settings = &daemon->settings.device;
    const struct library_entry *broken = show_broken_shader(daemon->show);
    struct problems mistakes = {0};
    entry_report(broken, &mistakes);
    bool has_changed =
        instruments_set(&daemon->drawer.instruments, settings->pattern, settings->hud == TOGGLE_ON,
                        broken ? mistakes.all[0].text : "");
    problems_clear(&mistakes);
    if (has_changed || now_ns >= daemon->hud_due_ns) {
        display_redraw(daemon->display);
        daemon->hud_due_ns = settings->hud == TOGGLE_ON ? now_ns + HUD_EVERY_NS : NEVER_NS;
    }
}

static void run_show(struct daemon *daemon) {
    struct display_report report = display_report(daemon->display);
    /* A poster does not count as lit. The show's clock must not run yet, so that the animation
     * starts from the poster's pose. */
    bool is_lit = report.state == DISPLAY_SHOWING && display_has_drawn(daemon->display);
    if (!display_has_drawn(daemon->display))
        pass_posters(daemon, &report);
    if (is_lit && !daemon->has_begun)
        begin(daemon);

    int64_t now_ns = clock_now_ns();
    power_run(&daemon->power, daemon->display, &daemon->settings.device, now_ns);
    describe_screens(daemon, &report, now_ns);
    if (watch_take(daemon->watch, now_ns))
        daemon_reload(daemon, LOAD_FOR_CHANGE);
    struct show_report show = show_report(daemon->show);
    if (show.is_listing || show.has_schedules)
        show_set_local_time(daemon->show, wall_clock_read(&daemon->wall_clock, now_ns));
    play(daemon, is_lit && !daemon->is_paused, now_ns);
    watch_sources(daemon);

    show = show_report(daemon->show);
    struct problem_sources sources = {&daemon->mistakes, show_problems(daemon->show),
                                      show.is_listing || watch_is_copying(daemon->watch),
                                      show.is_loading, &daemon->video.problems};
    sources.of_show.version += daemon->video.problems_version;
    problem_log_update(&daemon->problems, &sources, now_ns);
    char wait[128] = "";
    if (is_lit && show.has_clip && daemon->video.clips.conversions.first)
        video_explain_wait(&daemon->video,
                           show_file_in_front(daemon->show, show_time_ns(daemon->show, now_ns)),
                           wait, sizeof wait);
    notice_update(&daemon->notice, &daemon->problems, daemon->show, wait, is_lit, now_ns);

    set_instruments(daemon, now_ns);

    daemon->activity = activity_of(daemon, &show);
    daemon->drawer.is_animating = is_lit && (daemon->activity == ACTIVITY_MOVING || show.has_clip);
    display_set_depth(daemon->display, show.has_models);
    display_allow_steps(daemon->display, (unsigned)show.may_adapt_detail << QUALITY_LEAN |
                                             (show.has_shader ? QUALITY_SHADER_STEPS : 0));
    display_set_activity(daemon->display, daemon->activity);
}

/* The show runs before the display so that the frame is current, and again afterwards so that the
 * wake time is current. */
void daemon_run(struct daemon *daemon) {
    run_show(daemon);
    display_run(daemon->display);
    struct display_report report = display_report(daemon->display);
    if (shader_guard_run(&daemon->drawer.guard, daemon->show, &report))
        display_redraw(daemon->display);
    run_show(daemon);
}

int64_t daemon_wake_ns(const struct daemon *daemon) {
    bool is_starting = display_report(daemon->display).state == DISPLAY_STARTING;
    const int64_t times_ns[] = {
        display_wake_ns(daemon->display),
        show_wake_ns(daemon->show),
        clips_wake_ns(&daemon->video.clips),
        watch_wake_ns(daemon->watch),
        problem_log_wake_ns(&daemon->problems),
        notice_wake_ns(&daemon->notice),
        daemon->hud_due_ns,
        power_wake_ns(&daemon->power),
        show_report(daemon->show).has_schedules ? daemon->wall_clock.stale_ns : NEVER_NS,
        is_starting ? NEVER_NS : daemon->gpu_awaited_until_ns,
    };
    int64_t wake_ns = NEVER_NS;
    for (int i = 0; i < COUNT_OF(times_ns); i++)
        wake_ns = MIN_OF(wake_ns, times_ns[i]);
    return wake_ns;
}
