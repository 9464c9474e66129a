#include "deliver/updates.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "control/client.h"
#include "deliver/progress.h"
#include "store/tree.h"
#include "taking/handover.h"

#define SHOWN_S 60
#define STEP_BYTES (1 << 18)
/* An update that is refused at once gets no further than the socket's buffer. */
#define SILENT_BYTES (1 << 20)

static GPtrArray *find_updates(const char *folder) {
    g_autoptr(GPtrArray) names = tree_names(folder, &(struct error){0});
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i], *ending = strrchr(name, '.');
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && ending && g_ascii_strcasecmp(ending, ".update") == 0 &&
            file_is_within(path, folder))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

bool updates_are_in(const char *folder) {
    g_autoptr(GPtrArray) paths = find_updates(folder);
    return paths->len > 0;
}

static struct update_answer send_file(const char *path, struct progress progress) {
    static const struct update_answer unreadable = {"unreadable",
                                                    "it cannot be read; copy it again"};
    struct error err;
    struct stat info;
    int file = file_open_regular(path, &info, &err);
    if (file < 0)
        return unreadable;
    int installer = handover_begin(UPDATE_AUTOMATIC, &err);
    if (installer < 0) {
        struct update_answer answer = {.code = "failed"};
        text_format(answer.text, sizeof answer.text, "%s", err.text);
        close(file);
        return answer;
    }
    progress.total_bytes = MAX_OF(info.st_size - SILENT_BYTES, 1);
    g_autofree char *step = g_malloc(STEP_BYTES);
    int64_t done = 0;
    ssize_t got;
    while ((got = read(file, step, STEP_BYTES)) > 0 && handover_send(installer, step, (size_t)got))
        if ((done += got) > SILENT_BYTES)
            progress_add(&progress, got);
    close(file);
    struct update_answer answer = handover_end(installer);
    return got < 0 ? unreadable : answer;
}

/* One stick may hold the updates for several kinds of board. */
static int importance(const struct update_answer *answer) {
    return update_answer_is(answer, "waiting")         ? 4
           : update_answer_is(answer, "running older") ? 2
           : update_answer_is(answer, "other_board")   ? 1
                                                       : 3;
}

static void tell(const char *topic, const char *name, const struct update_answer *answer,
                 bool is_stick) {
    bool is_needless = update_answer_is(answer, "running older");
    if (update_answer_is(answer, "waiting"))
        control_show("say", topic, SHOWN_S, "The update is ready: %s.", answer->text);
    else if (is_stick && is_needless)
        control_show("say", topic, SHOWN_S, "%s is not needed: %s.", name, answer->text);
    else if (is_stick || (!is_needless && !update_answer_is(answer, "failed_before")))
        control_show("warn", topic, SHOWN_S, "%s was not installed: %s.", name, answer->text);
}

bool updates_deliver(const char *folder, const char *topic, bool is_stick) {
    g_autoptr(GPtrArray) paths = find_updates(folder);
    const struct progress progress = {topic,
                                      .what = is_stick ? "Installing the update; leave the stick in"
                                                       : "Installing the update"};
    struct update_answer best = {0};
    const char *best_name = NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        struct update_answer answer = send_file(path, progress);
        log_info("%s: %s", path, answer.text);
        if (!best_name || importance(&answer) >= importance(&best)) {
            best = answer;
            best_name = path_name(path);
        }
    }
    bool is_stick_gone = is_stick && update_answer_is(&best, "unreadable");
    if (is_stick_gone)
        control_show("say", topic, 1, "%s", "");
    else if (best_name)
        tell(topic, best_name, &best, is_stick);
    return !is_stick_gone;
}
