#include "assets/watch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define QUIET_NS (250 * NS_PER_MS)
#define LONGEST_WAIT_NS                                                                            \
    (5 * NS_PER_S) /* a copy that goes on for minutes still shows its progress */
/* Not IN_MODIFY: a file is of interest only once its writer has closed it. */
#define EVENTS                                                                                     \
    (IN_CLOSE_WRITE | IN_MOVED_FROM | IN_MOVED_TO | IN_CREATE | IN_DELETE | IN_ATTRIB |            \
     IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR)

/* Folders are watched, as editors replace files. One that holds a single file of ours may be /tmp,
 * so there only that name counts. */
struct interest {
    int descriptor;
    uint64_t name_hash; /* 0 for any */
    bool is_wanted;
};

struct watch {
    int fd, mounts_fd;
    struct interest *interests;
    int count;
    int64_t first_ns, due_ns;
};

struct watch *watch_create(void) {
    struct watch *watch = alloc_zeroed(1, sizeof *watch);
    watch->fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    watch->mounts_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    watch->due_ns = NEVER_NS;
    return watch;
}

void watch_destroy(struct watch *watch) {
    if (!watch)
        return;
    file_close(&watch->fd);
    file_close(&watch->mounts_fd);
    free(watch->interests);
    free(watch);
}

void watch_begin(struct watch *watch) {
    for (int i = 0; i < watch->count; i++)
        watch->interests[i].is_wanted = false;
}

static bool add(struct watch *watch, const char *folder, uint64_t name_hash) {
    struct interest wanted = {inotify_add_watch(watch->fd, folder, EVENTS), name_hash, true};
    if (wanted.descriptor < 0)
        return false;
    int i = 0;
    while (i < watch->count && (watch->interests[i].descriptor != wanted.descriptor ||
                                watch->interests[i].name_hash != name_hash))
        i++;
    if (i == watch->count)
        watch->interests = alloc_resized(watch->interests, (size_t)++watch->count, sizeof wanted);
    watch->interests[i] = wanted;
    return true;
}

void watch_add_folder(struct watch *watch, const char *path) {
    add(watch, path, 0);
}

/* In its folder or, if that is missing, in the nearest one that exists. */
static void add_name(struct watch *watch, const char *path) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    if (!add(watch, folder, hash_text(HASH_START, path_name(path))) && strcmp(folder, path) != 0)
        add_name(watch, folder);
}

void watch_add(struct watch *watch, const char *path) {
    char target[PATH_MAX];
    if (!path[0])
        return;
    watch_add_folder(watch, path);
    add_name(watch, path);
    if (realpath(path, target))
        add_name(watch, target);
}

void watch_end(struct watch *watch) {
    for (int i = watch->count - 1; i >= 0; i--) {
        struct interest old = watch->interests[i];
        if (old.is_wanted)
            continue;
        watch->interests[i] = watch->interests[--watch->count];
        bool is_shared = false;
        for (int j = 0; j < watch->count; j++)
            is_shared |= watch->interests[j].descriptor == old.descriptor;
        if (!is_shared)
            inotify_rm_watch(watch->fd, old.descriptor);
    }
}

int watch_fd(const struct watch *watch) {
    return watch->fd;
}

static bool matters(const struct watch *watch, const struct inotify_event *event) {
    uint64_t name_hash = event->len ? hash_text(HASH_START, event->name) : 0;
    for (int i = 0; i < watch->count; i++) {
        const struct interest *interest = &watch->interests[i];
        if (interest->descriptor == event->wd && (!event->len || interest->name_hash == name_hash ||
                                                  (!interest->name_hash && event->name[0] != '.')))
            return true;
    }
    return event->mask & IN_Q_OVERFLOW;
}

void watch_read(struct watch *watch, int64_t now_ns) {
    _Alignas(struct inotify_event) char events[8192];
    ssize_t size = read(watch->fd, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        at += (ssize_t)(sizeof *event + event->len);
        if (matters(watch, event))
            watch_note_change(watch, now_ns);
    }
}

int watch_mounts_fd(const struct watch *watch) {
    return watch->mounts_fd;
}

void watch_note_change(struct watch *watch, int64_t now_ns) {
    if (watch->due_ns == NEVER_NS)
        watch->first_ns = now_ns;
    watch->due_ns = MIN_OF(now_ns + QUIET_NS, watch->first_ns + LONGEST_WAIT_NS);
}

int64_t watch_wake_ns(const struct watch *watch) {
    return watch->due_ns;
}

bool watch_take(struct watch *watch, int64_t now_ns) {
    bool is_due = now_ns >= watch->due_ns;
    if (is_due)
        watch->due_ns = NEVER_NS;
    return is_due;
}
