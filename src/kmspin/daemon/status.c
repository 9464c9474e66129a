#include "daemon/status.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/sensors.h"
#include "control/message.h"

/* JSON may double these bytes, and the status has to fit one packet. */
#define PROBLEMS_MAX_BYTES (CONTROL_REPLY_SIZE / 3)

static const char *state_name(enum display_state state) {
    static const char *const names[] = {
        [DISPLAY_STARTING] = "starting", [DISPLAY_WAITING] = "waiting",
        [DISPLAY_SHOWING] = "showing",   [DISPLAY_AWAY] = "away",
        [DISPLAY_OFF] = "off",
    };
    return names[state];
}

static bool plays_clip(const struct daemon *daemon) {
    return daemon->drawer.is_playing && daemon->video.clips.is_on_screen;
}

static const char *reason_for(const struct daemon *daemon, const struct display_report *report) {
    switch (report->state) {
    case DISPLAY_STARTING:
        return daemon->activity == ACTIVITY_NOT_READY ? "loading the content" : "setting the mode";
    case DISPLAY_SHOWING:
        return daemon->is_paused                     ? "paused"
               : daemon->activity == ACTIVITY_MOVING ? "animating"
               : plays_clip(daemon)                  ? "playing a clip"
                                                     : "the picture is still";
    case DISPLAY_AWAY:
        return "another virtual terminal is in front";
    case DISPLAY_OFF:
        return daemon->power.why;
    case DISPLAY_WAITING:
        break;
    }
    return report->reason;
}

static double fps_of(const struct daemon *daemon, const struct output *output) {
    bool moving =
        (daemon->activity == ACTIVITY_MOVING || plays_clip(daemon)) && output_is_lit(output);
    return moving ? frame_stats_summary(&output->stats).fps : 0;
}

void json_set_frame_times(json_object *out, const struct frame_summary *summary) {
    json_object *times = json_set_object(out, "frame_time_ms");
    json_set_number(times, "p50", summary->p50_ms);
    json_set_number(times, "p95", summary->p95_ms);
    json_set_number(times, "p99", summary->p99_ms);
    json_set_number(times, "max", summary->max_ms);
}

static void describe_output(const struct daemon *daemon, const struct output *output,
                            json_object *out) {
    const struct kms_route *route = &output->route;
    char mode[MODE_NAME_SIZE];
    mode_name(&route->mode, mode);
    json_set_text(out, "name", route->name);
    json_set_text(out, "mode", mode);
    char why[256];
    kms_route_why(route, why, sizeof why);
    json_set_text(out, "why", why);
    json_set_count(out, "width", route->mode.hdisplay);
    json_set_count(out, "height", route->mode.vdisplay);
    json_set_number(out, "refresh_hz", mode_refresh_hz(&route->mode));
    json_set_count(out, "rotate", 90L * route->quarter_turns);
    json_set_flag(out, "lit", output_is_lit(output));
    json_set_text(out, "quality", quality_name(output->quality.level));
    json_set_flag(out, "video_plane", output->planes.shown);
    json_set_flag(out, "vsync", output->clock.is_paced);
    json_set_number(out, "fps", fps_of(daemon, output));
    json_set_count(out, "frames", (int64_t)output->stats.frames);
    json_set_count(out, "frames_on_time", (int64_t)output->stats.on_time);
    json_set_count(out, "missed_flips", (int64_t)output->stats.missed);

    struct frame_summary summary = frame_stats_summary(&output->stats);
    json_set_frame_times(out, &summary);
}

static void describe_hardware(const struct display_report *report, json_object *out) {
    if (report->device) {
        json_object *device = json_set_object(out, "card");
        json_set_text(device, "path", report->device->path);
        json_set_text(device, "driver", report->device->found.driver);
        json_set_text(device, "api", report->device->found.is_atomic ? "atomic" : "legacy");
    }
    if (report->gpu) {
        const struct gpu_info *info = gpu_info(report->gpu);
        json_object *renderer = json_set_object(out, "renderer");
        json_set_text(renderer, "name", info->renderer);
        json_set_text(renderer, "version", info->version);
        json_set_flag(renderer, "software", info->is_software);
        json_set_text(renderer, "why_software", info->why_software);
    }
}

static void describe_power(const struct daemon *daemon, json_object *out) {
    const struct power *power = &daemon->power;
    json_set_text(out, "schedule", power->why);
    json_object *about = json_set_object(out, "power");
    json_set_flag(about, "on", power->is_on);
    json_set_text(about, "cause",
                  power->override != TOGGLE_AUTO              ? "command"
                  : power->is_decided                         ? "hours"
                  : schedule_is_always_open(&power->schedule) ? "no_hours"
                                                              : "untrusted_clock");
}

static void describe_clock(const struct daemon *daemon, json_object *out) {
    struct wall_clock clock = daemon->wall_clock;
    struct local_time now = wall_clock_read(&clock, clock_now_ns());
    time_t wall_s = time(NULL);
    char date[DATE_TEXT_SIZE], text[2 * DATE_TEXT_SIZE];
    date_format((int)(now.minute / MINUTES_PER_DAY), date);
    text_format(text, sizeof text, "%s %02d:%02d", date, (int)(now.minute % MINUTES_PER_DAY / 60),
                (int)(now.minute % 60));
    json_set_text(out, "time", text);
    json_set_count(out, "utc_offset_min", local_minute_at(wall_s) - wall_s / 60);
    json_set_flag(out, "trusted", now.is_trusted);
    json_set_flag(out, "synchronised", wall_clock_is_synchronised());
    json_set_flag(out, "needed",
                  show_report(daemon->show).has_schedules ||
                      !schedule_is_always_open(&daemon->power.schedule));
}

static void describe_problems(const struct problem_log *log, json_object *out) {
    json_set_count(out, "settings_problems", log->settings_count);
    json_set_count(out, "content_problems", log->content_count);
    json_object *texts = json_set_array(out, "problems"),
                *details = json_set_array(out, "problem_details");
    size_t bytes = 0;
    for (int i = 0; i < log->listed.count; i++) {
        const struct problem *problem = &log->listed.all[i];
        if ((bytes += 2 * strlen(problem->text) + strlen(problem->about.path)) > PROBLEMS_MAX_BYTES)
            break;
        json_object_array_add(texts, json_text(problem->text));
        json_describe_problem(json_append_object(details), problem);
    }
}

static void describe_content(const struct daemon *daemon, json_object *out) {
    struct show_report show = show_report(daemon->show);
    static const char *const states[] = {[CONTENT_LOADING] = "loading",
                                         [CONTENT_PLAYING] = "playing",
                                         [CONTENT_EMPTY] = "empty",
                                         [CONTENT_NOTHING_DUE] = "nothing_due",
                                         [CONTENT_BROKEN] = "broken"};
    json_object *content = json_set_object(out, "content");
    json_set_text(content, "path", daemon->content.path);
    json_set_text(content, "state", states[show_content_state(daemon->show)]);
    int64_t time_ns = show_time_ns(daemon->show, clock_now_ns());
    json_set_text(content, "file", show_file_in_front(daemon->show, time_ns));
    json_set_text(content, "next_file", show_file_next(daemon->show, time_ns));
    json_set_count(content, "item", show.item);
    json_set_count(content, "items", show.item_count);
    json_set_flag(out, "loading", show.is_loading);
    describe_problems(&daemon->problems, out);
    json_object *list = json_set_array(out, "messages");
    for (int i = 0; i < MESSAGES_MAX; i++)
        if (daemon->notice.messages.all[i].text[0])
            json_object_array_add(list, json_text(daemon->notice.messages.all[i].text));
}

json_object *status_describe(const struct daemon *daemon) {
    struct display_report report = display_report(daemon->display);
    json_object *out = json_object_new_object();
    json_set_text(out, "version", KMSPIN_VERSION);
    json_set_text(out, "state", state_name(report.state));
    json_set_text(out, "reason", reason_for(daemon, &report));
    json_set_flag(out, "moving",
                  report.state == DISPLAY_SHOWING && !daemon->is_paused &&
                      (daemon->activity == ACTIVITY_MOVING || plays_clip(daemon)));
    json_set_count(out, "pid", getpid());
    json_set_count(out, "uptime_s", (clock_now_ns() - daemon->started_ns) / NS_PER_S);
    describe_hardware(&report, out);
    json_object *displays = json_set_array(out, "displays");
    for (int i = 0; i < report.output_count; i++)
        describe_output(daemon, report.outputs[i], json_append_object(displays));
    json_set_count(out, "recoveries", report.recoveries);
    json_set_text(out, "last_recovery", report.last_recovery);
    json_set_count(out, "resident_kb", sensors_resident_kb());

    describe_power(daemon, out);
    describe_clock(daemon, json_set_object(out, "clock"));
    describe_content(daemon, out);
    video_describe(&daemon->video, json_set_object(out, "video"));
    return out;
}

void status_summarise(const struct daemon *daemon, char *out, size_t size) {
    struct display_report report = display_report(daemon->display);
    text_format(out, size, "%s: %s", state_name(report.state), reason_for(daemon, &report));
    for (int i = 0; report.state == DISPLAY_SHOWING && i < report.output_count; i++) {
        char mode[MODE_NAME_SIZE];
        mode_name(&report.outputs[i]->route.mode, mode);
        text_append(out, size, "; %s %s", report.outputs[i]->route.name, mode);
        double fps = fps_of(daemon, report.outputs[i]);
        if (fps > 0)
            text_append(out, size, " at %.1f fps", fps);
    }
    if (report.gpu && gpu_info(report.gpu)->is_software)
        text_append(out, size, "; SOFTWARE rendering");
    int problems = daemon->problems.settings_count + daemon->problems.content_count;
    if (problems)
        text_append(out, size, "; problems: %d", problems);
}
