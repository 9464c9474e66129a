#include "daemon/control_handlers.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "daemon/status.h"

/* Costly requests take time away from drawing frames, so they are served at least this far
 * apart. */
#define COSTLY_SPACING_NS (500 * NS_PER_MS)
#define GLANCE_NEEDS_NS NS_PER_S

struct request {
    struct daemon *daemon;
    const char *argument;
    struct control_reply *reply;
    struct error err;
};

static bool answer_status(struct request *request) {
    json_object *status = status_describe(request->daemon);
    text_format(request->reply->text, sizeof request->reply->text, "%s",
                json_object_to_json_string_ext(status, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(status);
    return true;
}

static bool answer_reload(struct request *request) {
    daemon_reload(request->daemon, LOAD_ON_REQUEST);
    return answer_status(request);
}

static bool answer_move(struct request *request, bool has_moved) {
    if (!has_moved)
        return error_set(&request->err,
                         "there is no other picture or model to go to (" ONE_STEP_ADVICE ")");
    request->daemon->is_paused = false;
    return answer_status(request);
}

/* With no other item to go to, it goes to the next picture. */
static bool answer_next(struct request *request) {
    struct show *show = request->daemon->show;
    bool is_by_picture = strcmp(request->argument, "picture") == 0;
    return answer_move(request, (!is_by_picture && show_skip(show)) ||
                                    show_step_picture(show, false, clock_now_ns()));
}

static bool answer_previous(struct request *request) {
    return answer_move(request, show_step_picture(request->daemon->show, true, clock_now_ns()));
}

static bool answer_goto(struct request *request) {
    return show_go_to(request->daemon->show, request->argument, &request->err) &&
           answer_move(request, true);
}

static bool answer_display(struct request *request) {
    static const char *const words[] = {
        [TOGGLE_OFF] = "off", [TOGGLE_ON] = "on", [TOGGLE_AUTO] = "auto"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (strcmp(request->argument, words[i]) == 0) {
            request->daemon->power.override = (enum toggle)i;
            power_decide(&request->daemon->power);
            return answer_status(request);
        }
    }
    return error_set(&request->err, "display takes on, off or auto");
}

static bool add_message(struct request *request, enum message_kind kind) {
    text_format(request->reply->text, sizeof request->reply->text, "{}");
    return messages_add(&request->daemon->notice.messages, request->argument, kind, clock_now_ns(),
                        &request->err);
}

static bool answer_say(struct request *request) {
    return add_message(request, MESSAGE_NEWS);
}

static bool answer_warn(struct request *request) {
    return add_message(request, MESSAGE_WARNING);
}

static bool answer_link(struct request *request) {
    return add_message(request, MESSAGE_LINK);
}

static bool answer_screenshot(struct request *request) {
    struct display_report report = display_report(request->daemon->display);
    const struct output *output = NULL;
    for (int i = report.output_count - 1; i >= 0; i--)
        if (output_is_lit(report.outputs[i]) &&
            (!request->argument[0] ||
             !strcasecmp(request->argument, report.outputs[i]->route.name)))
            output = report.outputs[i];
    if (!output || !report.gpu || request->daemon->activity == ACTIVITY_NOT_READY)
        return error_set(&request->err, "nothing is on %s; see 'kmspin status'",
                         request->argument[0] ? request->argument : "screen");

    struct image image = {output->route.mode.hdisplay, output->route.mode.vdisplay, NULL};
    size_t size = (size_t)image.width_px * (size_t)image.height_px * 4;
    int fd = request->reply->attachment = memfd_create("kmspin-screenshot", MFD_CLOEXEC);
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0 ||
        (image.pixels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)) == MAP_FAILED)
        return error_system(&request->err, errno, "cannot take a screenshot");
    struct viewport viewport = output_viewport(output);
    viewport.shrunk_percent = 0;
    int64_t time_ns = show_time_ns(request->daemon->show, output->drawn_for_ns);
    bool ok = frame_capture(&request->daemon->drawer, &viewport, time_ns, &image, &request->err);
    munmap(image.pixels, size);
    text_format(request->reply->text, sizeof request->reply->text,
                "{\"width\":%d,\"height\":%d,\"rotate\":%d}", image.width_px, image.height_px,
                90 * viewport.quarter_turns);
    return ok;
}

/* A screenshot that costs no frame, as it is taken only while nothing is due to be drawn. */
static bool answer_glance(struct request *request) {
    const struct daemon *daemon = request->daemon;
    if (daemon->activity == ACTIVITY_MOVING || show_report(daemon->show).has_clip ||
        show_wake_ns(daemon->show) < clock_now_ns() + GLANCE_NEEDS_NS)
        return error_set(&request->err, "the picture is moving");
    return answer_screenshot(request);
}

static const struct {
    const char *name;
    bool (*answer)(struct request *request);
    bool is_costly;
} answers[] = {
    {"status", answer_status, false},
    {"reload", answer_reload, true},
    {"next", answer_next, false},
    {"previous", answer_previous, false},
    {"goto", answer_goto, false},
    {"display", answer_display, true},
    {"screenshot", answer_screenshot, true},
    {"glance", answer_glance, true},
    {"say", answer_say, false},
    {"warn", answer_warn, false},
    {"link", answer_link, false},
};

static bool answer(struct request *request, const char *text, int64_t *next_costly_ns) {
    size_t length = strcspn(text, " ");
    request->argument = text + length + (text[length] == ' ');
    for (int i = 0; i < COUNT_OF(answers); i++) {
        if (strlen(answers[i].name) != length || strncmp(answers[i].name, text, length) != 0)
            continue;
        if (!answers[i].is_costly)
            return answers[i].answer(request);
        if (clock_now_ns() < *next_costly_ns)
            return error_set(&request->err, CONTROL_ASK_AGAIN);
        bool ok = answers[i].answer(request);
        *next_costly_ns = clock_now_ns() + COSTLY_SPACING_NS;
        return ok;
    }
    return error_set(&request->err, "unknown request");
}

bool control_handle(void *context, const char *text, struct control_reply *reply) {
    struct control_context *control = context;
    struct request request = {.daemon = control->daemon, .reply = reply};
    if (answer(&request, text, &control->next_costly_ns))
        return true;
    text_format(reply->text, sizeof reply->text, "%s", request.err.text);
    return false;
}
