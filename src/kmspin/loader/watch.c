#include "loader/watch.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "flat/catalog.h"

#define QUIET_NS (250 * NS_PER_MS)
/* During a copy that takes minutes, changes are still reported this often. */
#define LONGEST_WAIT_NS (5 * NS_PER_S)
/* How long a file counts as being written if no close event arrives. A link or a folder never
 * gets a close event, and the first writes into a new folder happen before the folder is
 * watched. */
#define AFTER_CREATING_NS (3 * NS_PER_S)
#define AFTER_WRITING_NS (30 * NS_PER_S)
#define WRITERS_MAX 16
#define EVENTS                                                                                     \
    (IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_FROM | IN_MOVED_TO | IN_CREATE | IN_DELETE |            \
     IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR)

/* A file is watched through its folder, because editors replace files. The folder may be a busy
 * one such as /tmp, so only events for the file's name count. */
struct interest {
    int descriptor;
    uint64_t name_hash; /* 0 for any name that is not hidden */
    bool is_wanted;
};

struct writer {
    uint64_t name_hash;
    int64_t until_ns; /* 0 for a free slot */
};

enum {
    POLL_PATHS,
    POLL_TREE,
    POLL_MOUNTS
};

struct watch {
    int paths_fd;  /* inotify, for the interests */
    int tree_fd;   /* inotify, for the content folder: every name that is not hidden counts */
    int mounts_fd; /* a mount changes what lies behind a path, with no event for any file */
    struct interest *interests;
    int count;
    bool has_new_interest;
    struct writer writers[WRITERS_MAX];
    int64_t first_ns, due_ns;
};

static int open_inotify(void) {
    return inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
}

struct watch *watch_create(void) {
    struct watch *watch = alloc_zeroed(1, sizeof *watch);
    watch->paths_fd = open_inotify();
    watch->tree_fd = open_inotify();
    watch->mounts_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    watch->due_ns = NEVER_NS;
    return watch;
}

void watch_destroy(struct watch *watch) {
    if (!watch)
        return;
    file_close(&watch->paths_fd);
    file_close(&watch->tree_fd);
    file_close(&watch->mounts_fd);
    free(watch->interests);
    free(watch);
}

void watch_begin(struct watch *watch) {
    watch->has_new_interest = false;
    for (int i = 0; i < watch->count; i++)
        watch->interests[i].is_wanted = false;
}

static bool add(struct watch *watch, const char *folder, uint64_t name_hash) {
    struct interest wanted = {inotify_add_watch(watch->paths_fd, folder, EVENTS), name_hash, true};
    if (wanted.descriptor < 0)
        return false;
    int i = 0;
    while (i < watch->count && (watch->interests[i].descriptor != wanted.descriptor ||
                                watch->interests[i].name_hash != name_hash))
        i++;
    if (i == watch->count) {
        watch->interests = alloc_resized(watch->interests, (size_t)++watch->count, sizeof wanted);
        watch->has_new_interest = true;
    }
    watch->interests[i] = wanted;
    return true;
}

void watch_add_folder(struct watch *watch, const char *path) {
    add(watch, path, 0);
}

/* Watches for the name in its folder. If the folder is missing, watches for the first missing
 * name in the nearest folder that exists. */
static void add_name(struct watch *watch, const char *path) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    if (!add(watch, folder, hash_text(HASH_START, path_name(path))) && strcmp(folder, path) != 0)
        add_name(watch, folder);
}

void watch_add(struct watch *watch, const char *path) {
    char file[PATH_MAX], target[PATH_MAX];
    struct stat info;
    /* A write to a device changes no file, and every program writes to /dev/null. */
    if (!path[0] || (stat(path, &info) == 0 && S_ISCHR(info.st_mode)))
        return;
    path_on_disk(path, file);
    add_name(watch, file);
    if (realpath(file, target) && strcmp(file, target) != 0)
        add_name(watch, target);
}

bool watch_end(struct watch *watch) {
    for (int i = watch->count - 1; i >= 0; i--) {
        struct interest old = watch->interests[i];
        if (old.is_wanted)
            continue;
        watch->interests[i] = watch->interests[--watch->count];
        bool is_shared = false;
        for (int j = 0; j < watch->count; j++)
            is_shared |= watch->interests[j].descriptor == old.descriptor;
        if (!is_shared)
            inotify_rm_watch(watch->paths_fd, old.descriptor);
    }
    return watch->has_new_interest;
}

int watch_share_tree(const struct watch *watch) {
    return fcntl(watch->tree_fd, F_DUPFD_CLOEXEC, 0);
}

struct walk {
    int tree_fd;
    const char *root;
    const atomic_bool *stop;
    struct hash_set seen; /* watch descriptors: a link may lead round in a circle */
};

/* Unlike file_is_within(), this does not count links to the SD card as within root. There may be
 * thousands of such links, and the SD card cannot change while the board is on. */
static bool leads_within(const char *path, const char *root) {
    char inner[PATH_MAX], outer[PATH_MAX];
    return realpath(path, inner) && realpath(root, outer) && path_is_within(inner, outer);
}

static void walk_folder(struct walk *walk, const char *path, int depth) {
    int descriptor = inotify_add_watch(walk->tree_fd, path, EVENTS);
    if (descriptor < 0 || depth == CATALOG_DEPTH_MAX || walk->seen.count > CATALOG_FILES_MAX ||
        !hash_set_add(&walk->seen, hash_bytes(HASH_START, &descriptor, sizeof descriptor)))
        return;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && !*walk->stop && (entry = readdir(folder));) {
        char inner[PATH_MAX], target[PATH_MAX];
        if (entry->d_name[0] == '.' || entry->d_type == DT_REG ||
            !text_format(inner, sizeof inner, "%s/%s", path, entry->d_name) ||
            (entry->d_type != DT_DIR && !leads_within(inner, walk->root)))
            continue;
        walk_folder(walk, inner, depth + 1);
        if (entry->d_type == DT_LNK && realpath(inner, target)) { /* perhaps in a hidden folder */
            path_folder(target, inner);
            if (leads_within(inner, walk->root))
                inotify_add_watch(walk->tree_fd, inner, EVENTS);
        }
    }
    if (folder)
        closedir(folder);
}

void watch_tree(int tree_fd, const char *path, const atomic_bool *stop) {
    struct walk walk = {tree_fd, path, stop, {0}};
    walk_folder(&walk, path, 0);
    hash_set_clear(&walk.seen);
}

void watch_forget_tree(struct watch *watch) {
    file_close(&watch->tree_fd);
    watch->tree_fd = open_inotify();
}

void watch_describe_poll(const struct watch *watch, struct pollfd fds[WATCH_POLL_COUNT]) {
    fds[POLL_PATHS] = (struct pollfd){watch->paths_fd, POLLIN, 0};
    fds[POLL_TREE] = (struct pollfd){watch->tree_fd, POLLIN, 0};
    fds[POLL_MOUNTS] = (struct pollfd){watch->mounts_fd, POLLPRI, 0};
}

static bool matters(const struct watch *watch, int fd, const struct inotify_event *event,
                    uint64_t name_hash) {
    bool is_hidden = event->len && event->name[0] == '.';
    if (fd == watch->tree_fd)
        return !is_hidden;
    for (int i = 0; i < watch->count; i++) {
        const struct interest *interest = &watch->interests[i];
        if (interest->descriptor == event->wd &&
            (!event->len || (interest->name_hash ? interest->name_hash == name_hash : !is_hidden)))
            return true;
    }
    return event->mask & IN_Q_OVERFLOW;
}

/* If no slot is free, this replaces the writer that would expire first. */
static void set_writer(struct watch *watch, uint64_t name_hash, int64_t until_ns) {
    struct writer *place = watch->writers;
    for (struct writer *writer = place; writer < watch->writers + WRITERS_MAX; writer++)
        if (place->name_hash != name_hash &&
            (writer->name_hash == name_hash || writer->until_ns < place->until_ns))
            place = writer;
    if (until_ns || place->name_hash == name_hash)
        *place = (struct writer){name_hash, until_ns};
}

static void note_change(struct watch *watch, int64_t now_ns) {
    if (watch->due_ns == NEVER_NS)
        watch->first_ns = now_ns;
    watch->due_ns = MIN_OF(now_ns + QUIET_NS, watch->first_ns + LONGEST_WAIT_NS);
}

static void note_event(struct watch *watch, uint32_t mask, uint64_t name_hash, int64_t now_ns) {
    if (mask & (IN_CREATE | IN_MODIFY))
        set_writer(watch, name_hash,
                   now_ns + (mask & IN_CREATE ? AFTER_CREATING_NS : AFTER_WRITING_NS));
    else if (mask & (IN_CLOSE_WRITE | IN_DELETE | IN_MOVED_FROM))
        set_writer(watch, name_hash, 0);
    /* A write does not count as a change until the file is closed. It only delays a change that
     * is already pending. */
    if (!(mask & IN_MODIFY) || watch->due_ns != NEVER_NS)
        note_change(watch, now_ns);
}

static void read_events(struct watch *watch, int fd, int64_t now_ns) {
    _Alignas(struct inotify_event) char events[8192];
    ssize_t size = read(fd, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        at += (ssize_t)(sizeof *event + event->len);
        uint64_t name_hash = event->len ? hash_text(HASH_START, event->name) : 0;
        if (matters(watch, fd, event, name_hash))
            note_event(watch, event->mask, name_hash, now_ns);
    }
}

void watch_read(struct watch *watch, const struct pollfd fds[WATCH_POLL_COUNT], int64_t now_ns) {
    if (fds[POLL_PATHS].revents)
        read_events(watch, watch->paths_fd, now_ns);
    if (fds[POLL_TREE].revents)
        read_events(watch, watch->tree_fd, now_ns);
    if (fds[POLL_MOUNTS].revents)
        note_change(watch, now_ns);
}

int64_t watch_wake_ns(const struct watch *watch) {
    int64_t wake_ns = watch->due_ns;
    for (int i = 0; i < WRITERS_MAX; i++)
        if (watch->writers[i].until_ns)
            wake_ns = MIN_OF(wake_ns, watch->writers[i].until_ns);
    return wake_ns;
}

bool watch_take(struct watch *watch, int64_t now_ns) {
    for (int i = 0; i < WRITERS_MAX; i++)
        if (now_ns >= watch->writers[i].until_ns)
            watch->writers[i].until_ns = 0;
    bool is_due = now_ns >= watch->due_ns;
    if (is_due)
        watch->due_ns = NEVER_NS;
    return is_due;
}

bool watch_is_copying(const struct watch *watch) {
    return watch_wake_ns(watch) != NEVER_NS;
}

void watch_settle(struct watch *watch) {
    watch->due_ns = NEVER_NS;
    memset(watch->writers, 0, sizeof watch->writers);
}
