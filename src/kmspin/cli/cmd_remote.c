/* The commands that talk to the running service. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "control/board_facts.h"
#include "control/message.h"
#include "control/screenshot.h"

#define PAUSE_US 100000
#define RELOAD_PATIENCE_S 80 /* systemd waits 90 s for a reload */

/* Logs its own failure. The caller releases the result with json_object_put(). */
static json_object *ask(const char *request) {
    struct error err;
    json_object *reply = json_ask(request, NULL, &err);
    if (!reply)
        log_error("%s", err.text);
    return reply;
}

static void print_display(json_object *display) {
    json_object *times = json_member(display, "frame_time_ms");
    printf("display:     %s at %s (%s)%s\n", json_get_text(display, "name"),
           json_get_text(display, "mode"), json_get_text(display, "why"),
           json_get_flag(display, "lit") ? "" : ", not lit");
    printf("             %.1f fps, paced by %s; %.0f frames, %.0f missed flips\n",
           json_get_number(display, "fps"), json_get_flag(display, "vsync") ? "vsync" : "a timer",
           json_get_number(display, "frames"), json_get_number(display, "missed_flips"));
    printf("             quality: %s%s\n", json_get_text(display, "quality"),
           json_get_flag(display, "video_plane") ? "; the clip is on a YUV plane" : "");
    printf("             frame time p50 %.1f, p95 %.1f, p99 %.1f, max %.1f ms\n",
           json_get_number(times, "p50"), json_get_number(times, "p95"),
           json_get_number(times, "p99"), json_get_number(times, "max"));
}

static void print_video(json_object *video) {
    if (json_get_number(video, "frames") > 0)
        printf("clips:       %.0f frames, %.0f dropped%s\n", json_get_number(video, "frames"),
               json_get_number(video, "dropped_frames"),
               json_get_flag(video, "converted") ? "; playing a converted copy" : "");
    json_object *row;
    size_t count = 0;
    for (; (row = json_element(video, "conversions", count)); count++)
        printf("converting:  %s, %.0f%% done%s%s\n", json_get_text(row, "path"),
               json_get_number(row, "percent"), json_get_flag(row, "running") ? "" : ", queued",
               json_get_flag(row, "plays") ? "" : "; it plays once that has ended");
    double more = json_get_number(video, "conversion_count") - (double)count;
    if (more > 0)
        printf("             and %.0f more\n", more);
}

void command_print_system(json_object *status) {
    json_object *system = json_member(status, "system"), *update = json_member(system, "update");
    if (system)
        printf("system:      %s %s for %s (%s), with Debian's packages of %s\n",
               json_get_flag(system, "factory") ? "factory system" : "update",
               json_get_text(system, "version"), json_get_text(system, "board"),
               json_get_text(system, "id"), json_get_text(system, "packages"));
    if (update)
        printf("last update: %s\n", json_get_text(update, "text"));
}

static void print_status(json_object *status) {
    printf("state:       %s (%s)\n", json_get_text(status, "state"),
           json_get_text(status, "reason"));
    json_object *part = json_member(status, "card");
    if (part)
        printf("device:      %s (%s, %s)\n", json_get_text(part, "path"),
               json_get_text(part, "driver"), json_get_text(part, "api"));
    if ((part = json_member(status, "renderer")))
        printf("renderer:    %s, %s%s\n", json_get_text(part, "name"),
               json_get_flag(part, "software") ? "SOFTWARE: " : "hardware",
               json_get_text(part, "why_software"));
    for (size_t i = 0; (part = json_element(status, "displays", i)); i++)
        print_display(part);
    part = json_member(status, "content");
    printf("content:     %s, item %.0f of %.0f\n",
           json_get_text(part, "path")[0] ? json_get_text(part, "path") : "from the settings",
           json_get_number(part, "item"), json_get_number(part, "items"));
    if (json_get_text(part, "file")[0]) {
        char file[PATH_MAX];
        text_format(file, sizeof file, "%s", json_get_text(part, "file"));
        text_make_printable(file);
        printf("in front:    %s\n", file);
    }
    print_video(json_member(status, "video"));
    printf("schedule:    %s\n", json_get_text(status, "schedule"));
    part = json_member(status, "clock");
    printf("clock:       %s, %s\n", json_get_text(part, "time"),
           json_get_flag(part, "synchronised") ? "from the network"
           : json_get_flag(part, "trusted")    ? "from the board's own clock"
                                               : "not trusted");
    if (json_member(status, "temperature_c"))
        printf("temperature: %.0f C\n", json_get_number(status, "temperature_c"));
    printf("version:     %s\n", json_get_text(status, "version"));
    command_print_system(status);
    const char *last = json_get_text(status, "last_recovery");
    printf("recoveries:  %.0f%s%s\n", json_get_number(status, "recoveries"),
           last[0] ? "; the last from: " : "", last);
    printf("memory:      %.1f MB resident\n", json_get_number(status, "resident_kb") / 1024);
    printf("uptime:      %.0f s\n", json_get_number(status, "uptime_s"));
    for (size_t i = 0; (part = json_element(status, "problems", i)); i++)
        printf("problem:     %s\n", json_object_get_string(part));
    for (size_t i = 0; (part = json_element(status, "messages", i)); i++)
        printf("message:     %s\n", json_object_get_string(part));
}

enum exit_status command_status(const struct options *options) {
    json_object *status = ask("status");
    if (!status)
        return EXIT_FAILED;
    board_facts_add(status);
    if (options->format == FORMAT_JSON)
        json_print(status);
    else
        print_status(status);
    json_object_put(status);
    return EXIT_DONE;
}

enum exit_status command_reload(const struct options *) {
    json_object *status = ask("reload");
    int64_t deadline_ns = clock_now_ns() + RELOAD_PATIENCE_S * NS_PER_S;
    while (json_get_flag(status, "loading")) {
        if (clock_now_ns() >= deadline_ns) {
            log_warn("still loading after %d s; loading continues, and 'kmspin status' will show "
                     "the result",
                     RELOAD_PATIENCE_S);
            break;
        }
        json_object_put(status);
        usleep(PAUSE_US);
        status = ask("status");
    }
    json_object *problem;
    for (size_t i = 0; (problem = json_element(status, "problems", i)); i++)
        log_error("%s", json_object_get_string(problem));
    enum exit_status result = EXIT_DONE;
    if (json_get_number(status, "settings_problems") > 0)
        result = EXIT_BAD_USAGE;
    else if (!status || json_get_number(status, "content_problems") > 0)
        result = EXIT_FAILED;
    json_object_put(status);
    return result;
}

static enum exit_status tell(const char *request) {
    json_object *reply = ask(request);
    enum exit_status status = reply ? EXIT_DONE : EXIT_FAILED;
    json_object_put(reply);
    return status;
}

enum exit_status command_next(const struct options *options) {
    return tell(options->by_picture ? "next picture" : "next");
}

enum exit_status command_previous(const struct options *) {
    return tell("previous");
}

enum exit_status command_goto(const struct options *options) {
    char request[CONTROL_REQUEST_SIZE];
    if (text_format(request, sizeof request, "goto %s", options->operand))
        return tell(request);
    log_error("that name is too long; give only the end of its path");
    return EXIT_BAD_USAGE;
}

enum exit_status command_display(const struct options *options) {
    static const char *const requests[] = {"display on", "display off", "display auto"};
    for (int i = 0; i < COUNT_OF(requests); i++)
        if (strcasecmp(options->operand, requests[i] + strlen("display ")) == 0)
            return tell(requests[i]);
    log_error("display takes on, off or auto; to list the displays, use 'kmspin displays'");
    return EXIT_BAD_USAGE;
}

/* The file is written by this process, with this user's rights. */
enum exit_status command_screenshot(const struct options *options) {
    if (!output_file_may_write(options->operand, ".png")) {
        log_error("%s is left alone: the first name is the file to write, and only a .png file is "
                  "replaced. Run: kmspin screenshot screen.png",
                  options->operand);
        return EXIT_BAD_USAGE;
    }
    struct error err;
    size_t size;
    void *file = screenshot_take(options->connector ? options->connector : "", &size, &err);
    bool ok = file && output_file_write(options->operand, file, size, &err);
    if (!ok)
        log_error("%s", err.text);
    free(file);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
