/* kmspin-update installs an SD card image's updates, tries them, and keeps them or gives them up.
 * The image's systemd units run it as root. docs/updates.md follows an update through its steps. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/image.h"
#include "base/log.h"
#include "control/client.h"
#include "update/abilities.h"
#include "update/choice.h"
#include "update/drive.h"
#include "update/install.h"
#include "update/trial.h"

/* A try that ends with no verdict may have been ended by a power cut, so there is a second. */
#define TRIES_MAX 2
#define SUCCESS_SHOWN_S 30
#define FAILURE_SHOWN_S 120

static bool is_outcome(const struct state *state, const char *outcome) {
    return strcmp(json_get_text(state_get(state, "last"), "state"), outcome) == 0;
}

/* Shows the end of a trial on the screen, once. */
static bool tell(struct state *state, struct error *err) {
    json_object *last = state_get(state, "last");
    bool has_failed =
        is_outcome(state, "failed") || json_get_number(state_get(state, "next"), "tries") > 1;
    if ((has_failed || is_outcome(state, "installed")) && !json_get_flag(last, "shown") &&
        control_show(has_failed ? "warn" : "say", TRIAL_TOPIC,
                     has_failed ? FAILURE_SHOWN_S : SUCCESS_SHOWN_S, "%s",
                     json_get_text(last, "text")))
        json_set_flag(last, "shown", true);
    return state_save(state, err);
}

/* The next system was chosen, and yet this system is running. */
static void judge_lost_try(struct state *state) {
    json_object *next = state_get(state, "next");
    const char *why = json_get_text(next, "why");
    if (!why[0])
        why = is_outcome(state, "trial")
                  ? "it crashed or hung during its trial, or the power was cut"
                  : "its kernel crashed or its files could not be read, or the power was cut";
    if (json_get_number(next, "tries") >= TRIES_MAX) {
        state_fail(state, next, why);
        return;
    }
    state_note(state, next, "waiting", "gets one more try at the next restart, as %s", why);
    json_object_object_del(next, "why");
    state_add_try(state);
}

/* At each start of a system that is not on trial. */
static bool settle(struct state *state, struct error *err) {
    json_object *current = state_get(state, "current");
    if (image_has(IMAGE_UPDATED_MARK) && !release_is_same(current, state->running)) {
        state_adopt_running(state); /* the power was cut just after its trial */
    } else if (!image_has(IMAGE_UPDATED_MARK) && current) {
        state_note(state, current, "failed",
                   "has been removed or cannot be read, so the factory system runs again");
        state_set(state, "current", NULL);
    }
    if (state_get(state, "next") && !state_is_try_from_this_boot(state))
        judge_lost_try(state);
    install_discard_unfinished();
    return state_save(state, err) && choice_apply(state, err) && choice_remove_others(state, err) &&
           tell(state, err);
}

/* The mark holds the process that would restart the board if the trial never ended. */
static void end_trial(void) {
    char path[PATH_MAX];
    g_autofree char *text = NULL;
    g_file_get_contents(image_path(IMAGE_TRIAL_MARK, path), &text, NULL, NULL);
    pid_t pid = text ? (pid_t)g_ascii_strtoll(text, NULL, 10) : 0;
    if (pid > 1)
        kill(pid, SIGKILL);
    unlink(path);
}

/* The firmware has been told to start the old system next, so a failure needs only a restart. On a
 * card from before there were updates, the state has no next system. */
static bool prove(struct state *state, int steady_s, int patience_s, struct error *err) {
    json_object *next = state_get(state, "next");
    next = release_is_same(next, state->running) ? next : NULL;
    state_note(state, state->running, "trial", "is being tried, which takes about a minute");
    if (!state_save(state, err))
        return false;
    const char *fault = trial_run(json_member(next, "needs"), steady_s, patience_s);
    if (fault) {
        if (abilities_may_be_outside_fault(fault))
            json_set_text(next, "why", fault);
        else
            state_fail(state, state->running, fault);
        return state_save(state, err) && error_set(err, "the trial has failed: %s", fault);
    }
    state_adopt_running(state);
    if (!choice_apply(state, err) || !state_save(state, err))
        return false;
    end_trial();
    if (!choice_remove_others(state, err) || !tell(state, err))
        log_warn("%s", err->text);
    return true;
}

int main(int argc, char **argv) {
    log_start(LEVEL_INFO);
    (void)signal(SIGPIPE, SIG_IGN);
    if (argc == 2 && strcmp(argv[1], "install") == 0) {
        install_serve();
        return 0;
    }
    bool is_trial = argc == 4 && strcmp(argv[1], "prove") == 0;
    if (!is_trial && (argc != 2 || strcmp(argv[1], "settle") != 0)) {
        log_error("usage: kmspin-update install, or settle, or prove STEADY-SECONDS MOST-SECONDS");
        return 2;
    }
    struct error err;
    g_autoptr(state_handle) state = state_open(true, &err);
    bool ok = state && (is_trial ? prove(state, (int)g_ascii_strtoll(argv[2], NULL, 10),
                                         (int)g_ascii_strtoll(argv[3], NULL, 10), &err)
                                 : settle(state, &err));
    drive_finish();
    if (!ok)
        log_error("%s", err.text);
    return !ok;
}
