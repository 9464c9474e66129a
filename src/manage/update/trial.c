#include "update/trial.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "control/client.h"
#include "helper/child_job.h"
#include "store/durable.h"
#include "update/abilities.h"

#define LOOKS_IN_STEADY_TIME 20
#define NOTICE_MOST_S 900 /* or until the verdict */
#define DRAWING_ALLOWED_S 120

struct watch {
    json_object *needs;
    int64_t steady_ns;
    double pid, frames;
    int64_t progress_ns; /* when the picture last moved, or had no need to */
};

/* The player lists no display while the TV is off, and outside the opening hours. */
static const char *judge_picture(struct watch *watch, json_object *status) {
    int64_t now_ns = clock_now_ns();
    double frames = json_count_frames(status);
    if (frames != watch->frames || !json_get_flag(status, "moving"))
        watch->progress_ns = now_ns;
    watch->frames = frames;
    if (!json_element(status, "displays", 0))
        return NULL;
    if (frames == 0 || strcmp(json_get_text(status, "state"), "showing") != 0)
        return "its player drew no picture";
    return now_ns - watch->progress_ns > watch->steady_ns / 2 ? "its picture froze" : NULL;
}

static const char *look(struct watch *watch) {
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    double last_pid = watch->pid;
    if (!status)
        return last_pid ? "its player did not keep running" : "its player did not start";
    watch->pid = json_get_number(status, "pid");
    if (last_pid != watch->pid)
        control_show("say", TRIAL_TOPIC, NOTICE_MOST_S,
                     "The update is being tried, which takes about a minute. Leave the board on.");
    if (last_pid && last_pid != watch->pid)
        return "its player did not keep running";
    const char *fault = judge_picture(watch, status);
    return fault ? fault : abilities_find_lack(watch->needs, status);
}

/* With no display to draw on, this proves the GL library. It draws a bare cube, as the
 * owner's files must not be decoded with root's rights. */
static bool draws_off_screen(void) {
    static const atomic_bool never;
    char player[PATH_MAX];
    file_find_helper("kmspin", player);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    if (!folder)
        return false;
    g_autofree char *picture = g_build_filename(folder, "cube.png", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "CACHE_DIRECTORY", folder, TRUE);
    const char *arguments[] = {player,
                               "render",
                               picture,
                               "--config=/dev/null",
                               "--size=64x64",
                               "--set=object.texture=none",
                               NULL};
    struct child_end end = {0};
    int fd = child_run(&(struct child_job){player, (char *const *)arguments, environment, -1,
                                           DRAWING_ALLOWED_S, &never},
                       &end, &(struct error){0});
    bool ok = fd >= 0 && end.status == 0 && access(picture, F_OK) == 0;
    file_close(&fd);
    durable_remove_all(folder);
    return ok;
}

const char *trial_run(json_object *needs, int steady_s, int patience_s) {
    int64_t good_since_ns = clock_now_ns(), deadline_ns = good_since_ns + patience_s * NS_PER_S;
    struct watch watch = {needs, steady_s * NS_PER_S, .progress_ns = good_since_ns};
    do {
        clock_wait(-1, clock_now_ns() + watch.steady_ns / LOOKS_IN_STEADY_TIME);
        const char *fault = look(&watch);
        if (fault && clock_now_ns() >= deadline_ns)
            return fault;
        if (fault)
            good_since_ns = clock_now_ns();
    } while (clock_now_ns() - good_since_ns < watch.steady_ns);
    return watch.frames > 0 || draws_off_screen() ? NULL : "its player could not draw";
}
