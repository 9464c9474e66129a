/* The commands that talk to the running service. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/png_file.h"
#include "control/client.h"
#include "control/json.h"

#define PAUSE_US 100000
#define ASKS_MAX 100
#define RELOAD_PATIENCE_S 80 /* systemd waits 90 s for a reload */

/* Logs its own failure. The caller puts the result. */
static json_object *ask(const char *request, int *attachment) {
    struct error err;
    char *text;
    for (int tries = 1; !(text = control_ask(request, attachment, &err)); tries++) {
        if (err.code != EAGAIN || tries == ASKS_MAX) {
            log_error("%s", err.text);
            return NULL;
        }
        usleep(PAUSE_US);
    }
    json_object *reply = json_tokener_parse(text);
    free(text);
    if (!reply)
        log_error("the service's reply makes no sense; restart it after an upgrade");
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
    printf("             quality: %s\n", json_get_text(display, "quality"));
    printf("             frame time p50 %.1f, p95 %.1f, p99 %.1f, max %.1f ms\n",
           json_get_number(times, "p50"), json_get_number(times, "p95"),
           json_get_number(times, "p99"), json_get_number(times, "max"));
}

static void print_status(json_object *status) {
    printf("state:       %s (%s)\n", json_get_text(status, "state"),
           json_get_text(status, "reason"));
    json_object *part = json_member(status, "card");
    if (part)
        printf("card:        %s (%s, %s)\n", json_get_text(part, "path"),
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
    printf("schedule:    %s\n", json_get_text(status, "schedule"));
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
    json_object *status = ask("status", NULL);
    if (!status)
        return EXIT_FAILED;
    if (options->json)
        json_print(status);
    else
        print_status(status);
    json_object_put(status);
    return EXIT_DONE;
}

enum exit_status command_reload(const struct options *options) {
    (void)options;
    json_object *status = ask("reload", NULL);
    int64_t deadline_ns = clock_now_ns() + RELOAD_PATIENCE_S * NS_PER_S;
    while (json_get_flag(status, "loading")) {
        if (clock_now_ns() >= deadline_ns) {
            log_warn(
                "still loading after %d s, and going on; 'kmspin status' will tell how it ends",
                RELOAD_PATIENCE_S);
            break;
        }
        json_object_put(status);
        usleep(PAUSE_US);
        status = ask("status", NULL);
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
    json_object *reply = ask(request, NULL);
    enum exit_status status = reply ? EXIT_DONE : EXIT_FAILED;
    json_object_put(reply);
    return status;
}

enum exit_status command_next(const struct options *options) {
    (void)options;
    return tell("next");
}

enum exit_status command_display(const struct options *options) {
    static const char *const requests[] = {"display on", "display off", "display auto"};
    for (int i = 0; i < COUNT_OF(requests); i++)
        if (strcasecmp(options->operand, requests[i] + strlen("display ")) == 0)
            return tell(requests[i]);
    log_error("display takes on, off or auto; to list the displays, use 'kmspin displays'");
    return EXIT_BAD_USAGE;
}

/* The service sends raw pixels. Encoding and writing them is this process's work, with this
 * user's rights. */
static bool save_pixels(const char *path, json_object *reply, int fd, struct error *err) {
    struct image image = {json_object_get_int(json_member(reply, "width")),
                          json_object_get_int(json_member(reply, "height")), NULL};
    struct stat info;
    if (fstat(fd, &info) != 0 || image.width_px < 1 ||
        info.st_size != (off_t)image.width_px * image.height_px * 4)
        return error_set(err, "the service sent no picture");
    image.pixels = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (image.pixels == MAP_FAILED)
        return error_system(err, errno, "cannot read the service's picture");
    bool ok = png_file_write(path, &image, err);
    munmap(image.pixels, (size_t)info.st_size);
    return ok;
}

enum exit_status command_screenshot(const struct options *options) {
    char request[CONTROL_REQUEST_SIZE];
    text_format(request, sizeof request, "screenshot %s",
                options->connector ? options->connector : "");
    int fd;
    json_object *reply = ask(request, &fd);
    struct error err;
    bool ok = reply && save_pixels(options->operand, reply, fd, &err);
    if (reply && !ok)
        log_error("%s", err.text);
    json_object_put(reply);
    file_close(&fd);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
