/* kmspin check: imports everything that could be shown, and reports every problem. */
#include <ctype.h>
#include <stdio.h>

#include "base/advice.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/offline_show.h"
#include "daemon/power.h"
#include "gpu/gpu.h"
#include "render/mesh.h"
#include "settings/schedule.h"
#include "settings/self_contained.h"

static void print_model(const char *path, const struct model *model) {
    char printable[PATH_MAX];
    text_format(printable, sizeof printable, "%s", path);
    text_make_printable(printable);
    printf("%s: %u triangles, %u after simplifying; %u textures; %.1f MB of GPU memory\n",
           printable, model->header.source_triangles, model->header.index_count / 3,
           model->header.texture_count, (double)mesh_gpu_bytes(model) / (1024 * 1024));
}

static void print_remark(const char *line) {
    puts(line);
}

static void warn_of_hidden_picture(const char *path, enum face face) {
    log_warn("%s: it is on the %s face, which never comes into view; rename it, or change "
             "object.pitch or object.spin",
             path, face_name(face));
}

static void print_schedule(const char *path, const char *when, const char *state) {
    char printable[PATH_MAX];
    text_format(printable, sizeof printable, "%s", path);
    text_make_printable(printable);
    printf("%s: %s (%s)\n", printable, when, state);
}

/* Whether other weekdays have hours and this day has none, which leaves the screen on all day. */
static bool is_day_left_out(const struct schedule *schedule, int day) {
    bool has_any = false;
    for (int other = 0; other < 7; other++)
        has_any |= schedule->days[other].range_count > 0;
    return has_any && !schedule->days[day].is_set && !schedule->daily.is_set;
}

static void print_opening_hours(const struct schedule *schedule, const struct options *options) {
    if (schedule_is_always_open(schedule))
        return;
    printf("opening hours, in %s:\n",
           schedule->timezone[0] ? schedule->timezone : "the system's time zone");
    for (int day = 0; day < 7; day++) {
        char line[256];
        schedule_describe_day(schedule, day, line, sizeof line);
        printf("  %s", line);
        if (is_day_left_out(schedule, day))
            printf(" (on all day, as it has no hours; to close, write %c%.2s = off)",
                   tolower((unsigned char)line[0]), line + 1);
        putchar('\n');
    }
    char dates[8192];
    schedule_describe_dates(schedule, dates, sizeof dates);
    if (dates[0])
        printf("  %s\n", dates);
    struct power power = power_start(&(struct wall_clock){0});
    power_set_schedule(&power, schedule);
    printf("%s: %s the opening hours\n",
           options->has_date ? "at that date" : "now, by this computer's clock",
           schedule_is_open(schedule, offline_time(options).minute) ? "within" : "outside");
    if (!options->has_date && !power.is_decided)
        puts("this clock is not known to be right, so a service on this computer would leave the "
             "screen on");
}

/* On an SD card image, a missing time zone is reported as a problem. Elsewhere the system's zone is
 * used, so this only warns. */
static void warn_of_missing_zone(const struct settings *settings, const struct show *show) {
    const struct schedule *hours = &settings->device.schedule;
    if (settings->system_path[0] && !hours->timezone[0] && !system_is_image() &&
        (show_report(show).has_schedules || !schedule_is_always_open(hours)))
        log_warn("for a board that starts from kmspin's SD card: " NO_TIMEZONE);
}

static void warn_of_idle_settings(const struct settings *settings) {
    if (settings->device.schedule.is_exclusive)
        log_warn("'exclusive' has no effect in the main settings; write it in the kmspin.conf of "
                 "the folder that is to take over");
    if (settings->item.may_browse && settings->device.touch == TOGGLE_OFF)
        log_warn("visitors cannot browse while 'touch' is off under [input]");
}

/* Models and very large pictures have to suit this machine's GPU, as they will when they are shown.
 */
static void suit_screens(struct show *show, const struct settings *settings) {
    struct mode_config mode = settings->device.display.every_output.mode;
    if (!mode.width_px)
        mode = (struct mode_config){.width_px = 1920, .height_px = 1080};
    struct screens screens = {
        {offline_viewport(settings, mode.width_px, mode.height_px)}, 1, gpu_budget_for("", true)};
    bool asks_gpu =
        show_report(show).has_models || MAX_OF(mode.width_px, mode.height_px) > FACE_SIDE_MAX_PX;
    struct error ignored;
    struct gpu *gpu = asks_gpu ? gpu_create_offscreen(&ignored) : NULL;
    if (gpu)
        screens.budget = gpu_info(gpu)->budget;
    gpu_destroy(gpu);
    show_set_screens(show, &screens);
}

enum exit_status command_check(const struct options *options) {
    struct settings settings;
    struct content content;
    struct problems mistakes = {0};
    settings_load(&options->settings, &settings, &mistakes);
    if (options->self_contained)
        settings_check_self_contained(settings.path, &mistakes);
    settings_find_content(&options->settings, &settings, &content);
    struct offline_show offline = offline_show_start(options, &settings, &content, NULL);
    show_await_playlist(offline.show, offline.waiter);
    suit_screens(offline.show, &settings);
    show_check(offline.show, offline.waiter,
               &(struct check_listener){print_model, print_remark, warn_of_hidden_picture,
                                        print_schedule});
    print_opening_hours(&settings.device.schedule, options);
    warn_of_missing_zone(&settings, offline.show);
    warn_of_idle_settings(&settings);

    int mistake_count = log_problems(&mistakes);
    mistake_count += log_problems(show_problems(offline.show).in_settings);
    int problem_count = offline_show_log_problems(&offline);
    if (!offline_log_dates_as_cause(&settings, offline_time(options).minute) &&
        show_report(offline.show).has_schedules) {
        show_seek(offline.show, 0, offline.waiter);
        offline_show_log_if_blank(&offline);
    }
    settings_warn_of_wrong_level(&options->settings, &settings);
    problems_clear(&mistakes);
    offline_show_end(&offline);
    if (mistake_count + problem_count == 0)
        puts("no problems found");
    return mistake_count ? EXIT_BAD_USAGE : problem_count ? EXIT_FAILED : EXIT_DONE;
}
