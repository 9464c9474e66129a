#include "deliver/updates.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "control/client.h"
#include "deliver/progress.h"
#include "store/tree.h"
#include "taking/handover.h"

#define TOPIC "update-file"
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

static struct update_answer send_file(const char *path, bool is_stick) {
    struct error err;
    struct stat info;
    int file = file_open_regular(path, &info, &err);
    int installer = file < 0 ? -1 : handover_begin(UPDATE_AUTOMATIC, &err);
    if (installer < 0) {
        struct update_answer answer = {.code = "failed"};
        text_format(answer.text, sizeof answer.text, "%s", err.text);
        file_close(&file);
        return answer;
    }
    struct progress progress = {
        TOPIC, is_stick ? "Installing the update; leave the stick in" : "Installing the update",
        .total_bytes = MAX_OF(info.st_size, 1), .done_bytes = SILENT_BYTES};
    g_autofree char *step = g_malloc(STEP_BYTES);
    int64_t done = 0;
    for (ssize_t got;
         (got = read(file, step, STEP_BYTES)) > 0 && handover_send(installer, step, (size_t)got);)
        if ((done += got) > SILENT_BYTES)
            progress_add(&progress, got);
    close(file);
    return handover_end(installer);
}

/* One stick may hold the updates for several kinds of board. */
static int importance(const struct update_answer *answer) {
    return update_answer_is(answer, "waiting")         ? 4
           : update_answer_is(answer, "running older") ? 2
           : update_answer_is(answer, "other_board")   ? 1
                                                       : 3;
}

void updates_deliver(const char *folder, bool is_stick) {
    g_autoptr(GPtrArray) paths = find_updates(folder);
    struct update_answer best = {0};
    const char *best_name = NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        struct update_answer answer = send_file(path, is_stick);
        log_info("%s: %s", path, answer.text);
        if (!best_name || importance(&answer) >= importance(&best)) {
            best = answer;
            best_name = path_name(path);
        }
    }
    if (!best_name)
        return;
    if (update_answer_is(&best, "waiting"))
        control_show("say", TOPIC, SHOWN_S, "The update is ready: %s.", best.text);
    else if (is_stick || !update_answer_is(&best, "running older failed_before"))
        control_show(update_answer_is(&best, "running") ? "say" : "warn", TOPIC, SHOWN_S,
                     "%s was not installed: %s.", best_name, best.text);
}
