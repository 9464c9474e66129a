#include "store/history.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/image.h"
#include "content/settings_names.h"
#include "store/pool.h"
#include "store/tree.h"

#define CURRENT_LINK "current"

static int lock_folder(const char *path, int how) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && flock(fd, how) != 0) {
        int code = errno;
        file_close(&fd);
        errno = code;
    }
    return fd;
}

/* An installed system's store folder is made only when something has to go into it. */
struct history *history_lock(const struct store *store, struct error *err) {
    const char *folder = store->is_in_place ? store->content : store->folder;
    /* The old system has to be able to read the store if the trial fails. */
    if (image_has(IMAGE_TRIAL_MARK)) {
        error_set(err, "the board is trying a new system; try again in a minute");
        err->code = EBUSY;
        return NULL;
    }
    if (!durable_make_folder(folder, err))
        return NULL;
    int fd = lock_folder(folder, LOCK_EX);
    if (fd < 0) {
        error_system(err, errno, "cannot open %s", folder);
        return NULL;
    }
    return g_memdup2(&(struct history){store, fd, 0}, sizeof(struct history));
}

void history_close(struct history *history) {
    if (!history)
        return;
    if (history->current)
        history_tidy(history, &(struct error){0});
    file_close(&history->lock_fd);
    g_free(history);
}

int history_linked_version(const struct store *store) {
    g_autofree char *link = g_build_filename(store->folder, CURRENT_LINK, NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    return target ? (int)strtol(target, NULL, 10) : 0;
}

char *history_content(const struct store *store) {
    return !store->is_in_place && history_linked_version(store)
               ? g_build_filename(store->folder, CURRENT_LINK, NULL)
               : g_strdup(store->content);
}

char *history_settings(const struct store *store) {
    if (store->settings)
        return g_strdup(store->settings);
    char path[PATH_MAX];
    g_autofree char *content = history_content(store);
    settings_name_find(content, path);
    return g_strdup(path);
}

/* ---- Tidying ---- */

/* Removes hidden files and drafts that are not locked, and returns whether there were any.
 * Unfinished uploads are left for kmspin-remote to remove. */
static bool remove_leftovers(const struct store *store) {
    bool has_removed = false;
    g_autoptr(GDir) listing = g_dir_open(store->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, HIDDEN_PREFIX) || g_str_has_prefix(name, UPLOAD_PREFIX))
            continue;
        g_autofree char *path = g_build_filename(store->folder, name, NULL);
        int fd = lock_folder(path, LOCK_EX | LOCK_NB);
        if (fd >= 0 || errno != EWOULDBLOCK) {
            durable_remove_all(path);
            has_removed = true;
        }
        file_close(&fd);
    }
    return has_removed;
}

static bool confirm(const struct store *store, int number, struct error *err) {
    struct version version;
    if (!version_read(store, number, &version, err))
        return false;
    g_autofree char *folder = version_path(store, number, NULL),
                    *pending = version_path(store, number, VERSION_PENDING),
                    *old_sources = version_path(store, version.previous, VERSION_SOURCES);
    if (unlink(pending) != 0)
        return error_system(err, errno, "cannot remove %s", pending);
    unlink(old_sources);
    return file_sync_folder(folder, err);
}

/* A pending version is kept only if the link "current" leads to it, whatever has failed meanwhile.
 * The folder is synced first, so that a power cut cannot change that link afterwards. */
bool history_tidy(struct history *history, struct error *err) {
    const struct store *store = history->store;
    bool has_removed = remove_leftovers(store), ok = true;
    g_autoptr(GArray) numbers = version_numbers_in(store->folder);
    for (guint i = 0; ok && i < numbers->len; i++) {
        int number = g_array_index(numbers, int, i);
        if (!version_has(store, number, VERSION_PENDING))
            continue;
        ok = file_sync_folder(store->folder, err) &&
             (number == history_linked_version(store) ? confirm(store, number, err)
                                                      : history_remove(history, number, err));
    }
    if (has_removed)
        pool_collect(store);
    return ok;
}

bool history_remove(struct history *history, int number, struct error *err) {
    g_autofree char *folder = version_path(history->store, number, NULL);
    bool ok = durable_discard(folder, history->store->folder, err);
    pool_collect(history->store);
    return ok;
}

/* ---- Making a version ---- */

struct draft *draft_create(struct history *history, struct error *err) {
    g_autoptr(draft_handle) draft = alloc_zeroed(1, sizeof *draft);
    draft->lock_fd = -1;
    draft->scratch = g_build_filename(history->store->folder, HIDDEN_PREFIX "draft-XXXXXX", NULL);
    if (!durable_make_folder(history->store->folder, err))
        return NULL;
    bool ok =
        mkdtemp(draft->scratch) && (draft->lock_fd = lock_folder(draft->scratch, LOCK_EX)) >= 0;
    draft->folder = g_build_filename(draft->scratch, "version", NULL);
    draft->content = g_build_filename(draft->folder, VERSION_CONTENT, NULL);
    if (ok && mkdir(draft->folder, 0755) == 0)
        return g_steal_pointer(&draft);
    error_system(err, errno, "cannot write to %s", history->store->folder);
    return NULL;
}

void draft_discard(struct draft *draft) {
    if (!draft)
        return;
    durable_remove_all(draft->scratch);
    file_close(&draft->lock_fd);
    g_free(draft->scratch);
    g_free(draft->content);
    g_free(draft->folder);
    g_free(draft);
}

bool draft_copy_version(struct draft *draft, const struct store *store, int number,
                        struct error *err) {
    g_autofree char *content = version_path(store, number, VERSION_CONTENT),
                    *card_link = g_strconcat(content, CARD_LINK_ENDING, NULL),
                    *own_link = g_strconcat(draft->content, CARD_LINK_ENDING, NULL),
                    *card = g_file_read_link(card_link, NULL);
    return tree_share(content, draft->content, err) &&
           (!card || symlink(card, own_link) == 0 ||
            error_system(err, errno, "cannot save %s", own_link));
}

bool history_add(struct history *history, struct transaction *transaction, struct draft *draft,
                 struct version *version, struct error *err) {
    g_autoptr(GArray) numbers = version_numbers_in(history->store->folder);
    int highest = numbers->len ? g_array_index(numbers, int, numbers->len - 1) : 0;
    version->number = MAX_OF(highest, history->current) + 1;
    version->previous = history->current;
    /* The first version has no time, as it is what the SD card showed all along. */
    version->time_s = history->current ? version_time_now() : 0;
    version_count(version, draft->content);
    g_autofree char *folder = version_path(history->store, version->number, NULL);
    return version_write(transaction, draft->folder, version, err) &&
           durable_sync_folders(draft->folder, err) &&
           transaction_move(transaction, draft->folder, folder, err);
}

bool history_close_record(struct history *history, struct transaction *transaction,
                          struct error *err) {
    const struct store *store = history->store;
    struct version version = {.from = FROM_FOLDER};
    if (version_has(store, history->current, VERSION_RECORD) &&
        !version_read(store, history->current, &version, err))
        return false;
    if (!version.is_edited && !store->is_in_place)
        return true;
    g_autofree char *content = history_content(store),
                    *folder = version_path(store, history->current, NULL);
    version.is_edited = true;
    version_count(&version, content);
    return version_write(transaction, folder, &version, err);
}

bool history_push(struct history *history, struct transaction *transaction, struct draft *draft,
                  struct version version, GKeyFile *sources, struct error *err) {
    const struct store *store = history->store;
    g_autoptr(GKeyFile) own =
        sources ? g_key_file_ref(sources) : sources_read(store, history->current);
    g_autofree char *pending = g_build_filename(draft->folder, VERSION_PENDING, NULL);
    if (!transaction_mark(transaction, pending, err) ||
        !sources_write(transaction, draft->folder, own, err) ||
        !history_add(history, transaction, draft, &version, err) ||
        (history->current && !history_close_record(history, transaction, err)))
        return false;
    g_autofree char *target = g_strdup_printf("%d/" VERSION_CONTENT, version.number),
                    *next = g_build_filename(draft->scratch, CURRENT_LINK, NULL),
                    *link = g_build_filename(store->folder, CURRENT_LINK, NULL);
    if (symlink(target, next) != 0)
        return error_system(err, errno, "cannot save %s", link);
    if (!transaction_replace(transaction, next, link, NULL, err))
        return false;
    history->current = version.number;
    return true;
}
