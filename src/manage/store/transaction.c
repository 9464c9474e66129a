#include "store/transaction.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

#define COPIED_ASIDE_MAX_BYTES (1 << 20)

enum step_kind {
    STEP_MADE,      /* a new file or an empty folder at to */
    STEP_TEMPORARY, /* like STEP_MADE, but it is also removed at the commit */
    STEP_MOVED,
    STEP_REPLACED, /* from was renamed over to, and the old file is kept at aside */
};

struct step {
    enum step_kind kind;
    char *from, *to, *aside;
};

struct transaction {
    GArray *steps;
};

static void clear_step(void *memory) {
    struct step *step = memory;
    g_free(step->from);
    g_free(step->to);
    g_free(step->aside);
}

struct transaction *transaction_begin(void) {
    struct transaction *transaction = g_new(struct transaction, 1);
    transaction->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_set_clear_func(transaction->steps, clear_step);
    return transaction;
}

static void note(struct transaction *transaction, enum step_kind kind, const char *from,
                 const char *to, const char *aside) {
    struct step step = {kind, g_strdup(from), g_strdup(to), g_strdup(aside)};
    g_array_append_val(transaction->steps, step);
}

void transaction_commit(struct transaction *transaction) {
    for (guint i = 0; i < transaction->steps->len; i++) {
        const struct step *step = &g_array_index(transaction->steps, struct step, i);
        if (step->kind == STEP_TEMPORARY)
            unlink(step->to);
    }
    g_array_set_size(transaction->steps, 0);
}

static bool take_back(const struct step *step) {
    switch (step->kind) {
    case STEP_MADE:
    case STEP_TEMPORARY:
        (void)remove(step->to);
        return true;
    case STEP_MOVED:
        return rename(step->to, step->from) == 0;
    case STEP_REPLACED:
        return (link(step->to, step->from) == 0 || errno == EEXIST ||
                rename(step->to, step->from) == 0) &&
               rename(step->aside, step->to) == 0;
    }
    return false;
}

/* If a step cannot be taken back, the steps before it stay too, as after a power cut. */
void transaction_end(struct transaction *transaction) {
    if (!transaction)
        return;
    for (guint i = transaction->steps->len; i-- > 0;) {
        const struct step *step = &g_array_index(transaction->steps, struct step, i);
        if (!take_back(step))
            break;
        if (step->kind == STEP_REPLACED || i == 0)
            (void)file_sync_folder_of(step->to, &(struct error){0});
    }
    g_array_unref(transaction->steps);
    g_free(transaction);
}

static bool make_folder_for(struct transaction *transaction, const char *path, struct error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    return transaction_make_folder(transaction, folder, err);
}

bool transaction_make_folder(struct transaction *transaction, const char *path, struct error *err) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    if (!make_folder_for(transaction, path, err))
        return false;
    if (mkdir(path, 0755) != 0)
        return error_system(err, errno, "cannot make the folder %s", path);
    note(transaction, STEP_MADE, NULL, path, NULL);
    return file_sync_folder_of(path, err);
}

static bool exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

bool transaction_mark(struct transaction *transaction, const char *path, struct error *err) {
    if (exists(path))
        return true;
    if (!make_folder_for(transaction, path, err))
        return false;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (fd < 0)
        return error_system(err, errno, "cannot save %s", path);
    close(fd);
    note(transaction, STEP_MADE, NULL, path, NULL);
    return file_sync_folder_of(path, err);
}

static bool move(struct transaction *transaction, const char *from, const char *to,
                 struct error *err) {
    if (exists(to))
        return error_system(err, EEXIST, "cannot save %s", to);
    if (rename(from, to) != 0)
        return error_system(err, errno, "cannot move %s", from);
    note(transaction, STEP_MOVED, from, to, NULL);
    return true;
}

bool transaction_move(struct transaction *transaction, const char *from, const char *to,
                      struct error *err) {
    return make_folder_for(transaction, to, err) && move(transaction, from, to, err) &&
           file_sync_folder_of(to, err) && file_sync_folder_of(from, err);
}

bool transaction_move_all(struct transaction *transaction, const char *from, const char *to,
                          const GPtrArray *names, struct error *err) {
    bool ok = transaction_make_folder(transaction, to, err);
    for (guint i = 0; ok && i < names->len; i++) {
        g_autofree char *source = g_build_filename(from, names->pdata[i], NULL),
                        *target = g_build_filename(to, names->pdata[i], NULL);
        ok = move(transaction, source, target, err);
    }
    return ok && file_sync_folder(to, err) && file_sync_folder(from, err);
}

static char *hidden_name_beside(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_strdup_printf("%s/" HIDDEN_PREFIX "%08x%08x", folder, g_random_int(), g_random_int());
}

/* Keeps the file under a second name, as a hard link. FAT has no hard links, and Linux refuses to
 * link another user's file. In those cases a small file is copied, as it may be settings and a
 * folder must never be without its dates, and a large file is moved. */
static bool set_aside(struct transaction *transaction, const char *path, const char *aside,
                      enum step_kind kind, struct error *err) {
    struct stat info = {0};
    if (!make_folder_for(transaction, aside, err))
        return false;
    note(transaction, kind, NULL, aside, NULL);
    if (link(path, aside) == 0)
        return file_sync_folder_of(aside, err);
    if (errno != EPERM && errno != EMLINK && errno != EOPNOTSUPP)
        return error_system(err, errno, "cannot keep the old %s", path);
    if (lstat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size <= COPIED_ASIDE_MAX_BYTES)
        return durable_copy(path, aside, info.st_size, NULL, NULL, err);
    return transaction_move(transaction, path, aside, err);
}

bool transaction_replace(struct transaction *transaction, const char *from, const char *to,
                         const char *keep, struct error *err) {
    g_autofree char *aside = keep ? g_strdup(keep) : hidden_name_beside(to);
    if (exists(to) && !set_aside(transaction, to, aside, keep ? STEP_MADE : STEP_TEMPORARY, err))
        return false;
    if (!exists(to))
        return transaction_move(transaction, from, to, err);
    if (rename(from, to) != 0)
        return error_system(err, errno, "cannot save %s", to);
    note(transaction, STEP_REPLACED, from, to, aside);
    return file_sync_folder_of(to, err);
}

bool transaction_write(struct transaction *transaction, const char *path, const GString *bytes,
                       const char *keep, struct error *err) {
    g_autofree char *partial = hidden_name_beside(path);
    if (!make_folder_for(transaction, path, err))
        return false;
    int fd = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    bool ok = (fd >= 0 && file_write_all(fd, bytes->str, bytes->len) && fsync(fd) == 0) ||
              error_system(err, errno, "cannot save %s", path);
    file_close(&fd);
    if (!ok) {
        unlink(partial);
        return false;
    }
    note(transaction, STEP_TEMPORARY, NULL, partial, NULL);
    return transaction_replace(transaction, partial, path, keep, err);
}
