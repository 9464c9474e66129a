#include "store/intake.h"

#include <errno.h>
#include <sys/stat.h>

#include "store/pool.h"
#include "store/space.h"

#define BLOCK_BYTES 4096 /* what a file may take beyond its size */

static bool is_copied(const struct source *source, const struct source_file *file) {
    return file->role == ROLE_MEDIA || (source->backup && file->role != ROLE_FOLDER);
}

static bool make_folder(const char *path, struct error *err) {
    return mkdir(path, 0755) == 0 || error_system(err, errno, "cannot make the folder %s", path);
}

/* Links the files that the pool already has into the draft. Marks the other files as new, and adds
 * up the space that they need. Linking comes first, so that removing an old version to make space
 * cannot lose those files. */
static bool share_known_files(const struct intake *intake, int64_t *needed, struct error *err) {
    struct source *source = intake->source;
    g_autoptr(GHashTable) sizes = pool_sizes(intake->store);
    for (guint i = 0; i < source->files->len; i++) {
        struct source_file *file = SOURCE_FILE(source, i);
        g_autofree char *path = g_build_filename(intake->draft->content, file->path, NULL);
        if (file->role == ROLE_FOLDER && !make_folder(path, err))
            return false;
        if (!is_copied(source, file))
            continue;
        bool may_be_known = g_hash_table_contains(sizes, &file->bytes);
        if (may_be_known && !file->digest && !source_copy(source, file, NULL, NULL, err))
            return false;
        file->is_new =
            !may_be_known ||
            !pool_take(intake->store, (struct pool_key){file->bytes, file->digest}, path, true);
        *needed += file->is_new ? file->bytes + BLOCK_BYTES : 0;
    }
    return true;
}

static bool find_space(const struct intake *intake, int64_t needed, struct error *err) {
    if (needed > 0 && !space_check(intake->store, needed, err))
        return false;
    if (needed == 0 || space_can_write(intake->store, needed))
        return true;
    if (!source_read_all(intake->source, err))
        return false;
    g_autoptr(history_handle) history = history_lock(intake->store, err);
    return history && space_make(history, needed, err);
}

bool intake_copy(const struct intake *intake, struct error *err) {
    struct source *source = intake->source;
    int64_t needed = 0;
    if (!make_folder(intake->draft->content, err) || !share_known_files(intake, &needed, err) ||
        !find_space(intake, needed, err))
        return false;
    for (guint i = 0; intake->progress && i < source->files->len; i++)
        if (is_copied(source, SOURCE_FILE(source, i)) &&
            !SOURCE_FILE(source, i)->is_new) /* it counts as done */
            intake->progress->add(intake->progress->context, SOURCE_FILE(source, i)->bytes);
    for (guint i = 0; i < source->files->len; i++) {
        struct source_file *file = SOURCE_FILE(source, i);
        if (!file->is_new)
            continue;
        g_autofree char *path = g_build_filename(intake->draft->content, file->path, NULL);
        if (!source_copy(source, file, path, intake->progress, err))
            return false;
        pool_offer(intake->store, (struct pool_key){file->bytes, file->digest}, path);
    }
    return true;
}
