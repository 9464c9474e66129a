/* remote.updates: the update at that link is installed at once, and the board restarts into it when
 * nobody is looking. The first look after a start fetches only enough to learn which update it is.
 */
#include <string.h>

#include "base/log.h"
#include "remote/link/look.h"
#include "remote/request.h"
#include "remote/system_jobs.h"
#include "taking/handover.h"

#define NIGHT_FROM "03:00"
#define NIGHT_UNTIL "05:00"

static bool pass_on(struct download *download, const char *bytes, size_t size, struct error *err) {
    int *installer = download->context;
    if (*installer < 0)
        *installer = handover_begin(UPDATE_AUTOMATIC, err);
    return *installer >= 0 && handover_send(*installer, bytes, size);
}

static bool fetch(struct look *look, struct error *err) {
    int installer = -1;
    struct download download = look->download;
    download.take = pass_on;
    download.context = &installer;
    download.validators = look->validators;
    bool ok = download_run(&download, err);
    if (installer < 0)
        return ok && (download.is_unchanged || error_set(err, "the file at the link is empty"));
    struct update_answer answer = handover_end(installer);
    if (!ok)
        return false;
    if (update_answer_is(&answer, "busy no_space failed"))
        return error_set(err, "%s", answer.text);
    look->validators = download.validators;
    look->wants_restart = update_answer_is(&answer, "waiting");
    bool is_fine = update_answer_is(&answer, "waiting running older");
    text_format(look->refusal, sizeof look->refusal, "%s", is_fine ? "" : answer.text);
    return true;
}

static bool is_quiet_time(json_object *status) {
    json_object *power = json_member(status, "power");
    if (strcmp(json_get_text(power, "cause"), "hours") == 0)
        return !json_get_flag(power, "on");
    const char *time = strrchr(json_get_text(json_member(status, "clock"), "time"), ' ');
    return time && strcmp(time + 1, NIGHT_FROM) >= 0 && strcmp(time + 1, NIGHT_UNTIL) < 0;
}

static void restart_if_quiet(void) {
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    if (status && is_quiet_time(status) && system_job_restart())
        log_info("remote.updates: restarting, to start the update");
}

/* The board restarts only just after it has reached the server, as the new system has to show that
 * it can get onto the network. */
bool update_link_look(struct look *look, struct error *err) {
    if (!fetch(look, err))
        return false;
    if (look->wants_restart)
        restart_if_quiet();
    return true;
}
