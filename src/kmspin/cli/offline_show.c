#include "cli/offline_show.h"

#include "base/clock.h"
#include "base/log.h"
#include "daemon/wall_clock.h"

static int64_t wait_for_workers(void *workers, int64_t wake_ns) {
    clock_wait(workers_fd(workers), wake_ns);
    workers_read(workers);
    return clock_now_ns();
}

struct viewport offline_viewport(const struct settings *settings, int width_px, int height_px) {
    const struct output_config *config = &settings->device.display.every_output;
    return (struct viewport){.width_px = width_px,
                             .height_px = height_px,
                             .quarter_turns =
                                 config->rotate == ROTATE_AUTO ? 0 : (int)config->rotate,
                             .margin_percent = config->margin_percent,
                             .antialias = config->antialias != TOGGLE_OFF};
}

struct local_time offline_time(const struct options *options) {
    return options->has_date ? (struct local_time){options->date_minute, true}
                             : wall_clock_take_on_trust();
}

struct offline_show offline_show_start(const struct options *options,
                                       const struct settings *settings,
                                       const struct content *content,
                                       const struct uploader *uploader) {
    wall_clock_set_zone(&(struct wall_clock){0}, settings->device.schedule.timezone);
    struct offline_show offline = {.workers = workers_create(NULL)};
    offline.library = library_create(workers_importer(offline.workers), uploader);
    offline.show = show_create(offline.library);
    offline.waiter = (struct show_waiter){offline.workers, wait_for_workers};
    show_set_local_time(offline.show, offline_time(options));
    show_load(offline.show, &settings->item, content, LOAD_ON_REQUEST);
    return offline;
}

void offline_show_end(struct offline_show *offline) {
    show_destroy(offline->show);
    library_destroy(offline->library);
    workers_destroy(offline->workers);
}

int offline_show_log_problems(const struct offline_show *offline) {
    struct show_problems problems = show_problems(offline->show);
    struct problems all = {0};
    problems_add_all(&all, problems.in_listing);
    problems_add_all(&all, problems.in_files);
    int count = log_problems(&all);
    problems_clear(&all);
    return count;
}

bool offline_log_dates_as_cause(const struct settings *settings, int64_t minute) {
    const struct schedule *schedule = &settings->device.schedule;
    int cause = schedule_closing_date(schedule, minute);
    if (!cause)
        return false;
    bool is_early = minute / MINUTES_PER_DAY < cause;
    char date[DATE_TEXT_SIZE];
    date_format(cause, date);
    log_warn("the whole screen is off %s %s, because of '%s' in the main settings; to date only an "
             "offer, move its pictures and that line into a folder of their own",
             is_early ? "before" : "after", date, is_early ? "from" : "until");
    return true;
}

void offline_show_log_if_blank(const struct offline_show *offline) {
    enum content_state state = show_content_state(offline->show);
    if (state == CONTENT_NOTHING_DUE)
        log_info("nothing is due to play at that time, so the screen shows only the background");
    else if (state == CONTENT_BROKEN && show_report(offline->show).has_schedules)
        log_info("nothing plays until these problems are corrected");
}
