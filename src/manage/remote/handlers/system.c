/* Requests about the system as a whole. */
#include <unistd.h>

#include "base/file.h"
#include "helper/child_job.h"
#include "remote/handlers/handlers.h"
#include "remote/system_jobs.h"
#include "taking/handover.h"

#define REPORT_MAX_BYTES (1 << 20)

/* With our own rights, the report may lack the journal and the displays. */
static int run_report(struct error *err) {
    static const atomic_bool never;
    char player[PATH_MAX];
    file_find_helper("kmspin", player);
    const char *arguments[] = {player, "report", NULL};
    int fd = child_run(&(struct child_job){player, (char *const *)arguments, environ, -1,
                                           REPORT_ALLOWED_S, &never},
                       &(struct child_end){0}, err);
    if (fd >= 0)
        lseek(fd, 0, SEEK_SET);
    return fd;
}

void system_get_report(struct request *request) {
    struct error err;
    int fd = system_job_report();
    fd = fd < 0 ? run_report(&err) : fd;
    if (fd < 0) {
        reply_failure(request, &err);
        return;
    }
    char *text = g_malloc(REPORT_MAX_BYTES);
    size_t size = 0;
    for (ssize_t got; (got = read(fd, text + size, REPORT_MAX_BYTES - size)) > 0;)
        size += (size_t)got;
    close(fd);
    reply_bytes(request, "text/plain; charset=utf-8", text, size);
}

void system_restart(struct request *request) {
    if (system_job_restart())
        reply_done(request);
    else
        reply_refusal(request, MHD_HTTP_NOT_IMPLEMENTED,
                      "this board cannot be restarted from here; unplug it and plug it in again");
}

void system_begin_update(struct request *request) {
    struct error err;
    bool may_be_older = request_has_option(request, "older", "yes");
    request->installer_fd = handover_begin(may_be_older ? UPDATE_OLDER : UPDATE_BY_HAND, &err);
    if (request->installer_fd < 0)
        reply_refusal(request, MHD_HTTP_NOT_IMPLEMENTED, "%s", err.text);
}

static unsigned status_of_refusal(const struct update_answer *answer) {
    return update_answer_is(answer, "older")      ? MHD_HTTP_CONFLICT
           : update_answer_is(answer, "busy")     ? MHD_HTTP_SERVICE_UNAVAILABLE
           : update_answer_is(answer, "no_space") ? MHD_HTTP_INSUFFICIENT_STORAGE
           : update_answer_is(answer, "failed")   ? MHD_HTTP_INTERNAL_SERVER_ERROR
                                                  : MHD_HTTP_BAD_REQUEST;
}

void system_end_update(struct request *request) {
    struct update_answer answer = handover_end(request->installer_fd);
    request->installer_fd = -1;
    if (!update_answer_is(&answer, "waiting running")) {
        reply_coded(request, status_of_refusal(&answer), answer.code, "%s", answer.text);
        return;
    }
    json_object *reply = json_object_new_object();
    json_set_text(reply, "state", answer.code);
    json_set_text(reply, "text", answer.text);
    reply_json(request, MHD_HTTP_OK, reply);
}
