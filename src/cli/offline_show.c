#include "cli/offline_show.h"

#include "base/clock.h"
#include "base/log.h"

static int64_t wait_for_workers(void *workers, int64_t wake_ns) {
    clock_wait(workers_fd(workers), wake_ns);
    workers_read(workers);
    return clock_now_ns();
}

struct offline_show offline_show_start(const struct item_settings *settings,
                                       const struct content *content) {
    struct offline_show offline = {.workers = workers_create(NULL)};
    offline.library = library_create(workers_importer(offline.workers), NULL);
    offline.show = show_create(offline.library);
    offline.waiter = (struct show_waiter){offline.workers, wait_for_workers};
    show_load(offline.show, settings, content, LOAD_ON_REQUEST);
    return offline;
}

void offline_show_end(struct offline_show *offline) {
    show_destroy(offline->show);
    library_destroy(offline->library);
    workers_destroy(offline->workers);
}

int offline_show_log_problems(const struct offline_show *offline) {
    struct show_problems problems = show_problems(offline->show);
    struct problems all = {0};
    problems_add_all(&all, problems.in_listing);
    problems_add_all(&all, problems.in_files);
    int count = log_problems(&all);
    problems_clear(&all);
    return count;
}
