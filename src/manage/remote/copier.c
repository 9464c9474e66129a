#include "remote/copier.h"

#include "remote/lock.h"
#include "store/card_copies.h"

#define FIRST_LOOK_US (2 * G_TIME_SPAN_MINUTE) /* so as not to slow the boot */
#define LATER_LOOKS_US (15 * G_TIME_SPAN_MINUTE)
#define AFTER_WAKING_US (2 * G_TIME_SPAN_SECOND)

struct copier {
    const struct store *store;
    GThread *thread;
    GMutex lock;
    GCond news;
    int64_t due_us;
    atomic_bool should_stop;
};

static bool wait_until_due(struct copier *copier) {
    LOCK_UNTIL_RETURN(&copier->lock);
    while (!copier->should_stop && g_get_monotonic_time() < copier->due_us)
        g_cond_wait_until(&copier->news, &copier->lock, copier->due_us);
    copier->due_us = g_get_monotonic_time() + LATER_LOOKS_US;
    return !copier->should_stop;
}

static void *run(void *context) {
    struct copier *copier = context;
    while (wait_until_due(copier))
        card_copies_make_all(copier->store, &copier->should_stop);
    return NULL;
}

struct copier *copier_start(const struct store *store) {
    struct copier *copier = g_new0(struct copier, 1);
    copier->store = store;
    copier->due_us = g_get_monotonic_time() + FIRST_LOOK_US;
    copier->thread = g_thread_new("copier", run, copier);
    return copier;
}

void copier_wake(struct copier *copier) {
    LOCK_UNTIL_RETURN(&copier->lock);
    copier->due_us = g_get_monotonic_time() + AFTER_WAKING_US;
    g_cond_signal(&copier->news);
}

void copier_stop(struct copier *copier) {
    copier->should_stop = true;
    copier_wake(copier);
    g_thread_join(copier->thread);
    g_free(copier);
}
