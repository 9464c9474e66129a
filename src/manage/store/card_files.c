#include "store/card_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "content/settings_names.h"
#include "store/pool.h"
#include "store/trash.h"
#include "store/tree.h"

#define LIST "card files" /* its keys are paths, and its values "BYTES STAMP SAMPLE DIGEST" */

static char *key_of(const char *path) {
    return g_uri_escape_string(path, "/", FALSE);
}

bool card_files_recall(GKeyFile *sources, const char *path, struct source_file *known) {
    g_autofree char *key = key_of(path), *value = g_key_file_get_value(sources, LIST, key, NULL);
    char *rest = value;
    if (!value)
        return false;
    *known = (struct source_file){.path = (char *)path};
    known->bytes = g_ascii_strtoll(rest, &rest, 10);
    known->stamp = g_ascii_strtoull(rest, &rest, 16);
    known->sample = g_ascii_strtoull(rest, &rest, 16);
    known->digest = g_ascii_strtoull(rest, &rest, 16);
    return true;
}

void card_files_note_one(GKeyFile *sources, const struct source_file *file) {
    g_autofree char *key = key_of(file->path),
                    *value = g_strdup_printf("%jd %jx %jx %jx", (intmax_t)file->bytes,
                                             (uintmax_t)file->stamp, (uintmax_t)file->sample,
                                             (uintmax_t)file->digest);
    g_key_file_set_value(sources, LIST, key, value);
}

void card_files_note(GKeyFile *sources, const struct source *card) {
    g_key_file_remove_group(sources, LIST, NULL);
    for (guint i = 0; i < card->files->len; i++)
        if (SOURCE_FILE(card, i)->role == ROLE_MEDIA)
            card_files_note_one(sources, SOURCE_FILE(card, i));
}

/* ---- What has changed ---- */

/* A different sample proves a change, whatever the time stamps say. Different time stamps prove
 * nothing, as the owner may have copied the same file again, so such a file is read whole. If its
 * old digest is not known, it counts as changed. */
static bool judge(struct source *card, struct source_file *file, const struct source_file *known,
                  struct error *err) {
    if (!file->sample && !source_sample(card, file, err))
        return false;
    file->is_new = known->sample && file->sample != known->sample;
    if (file->is_new || file->stamp == known->stamp ||
        (known->sample && file->bytes <= SAMPLE_BYTES))
        return true;
    if (known->digest && !source_copy(card, file, NULL, NULL, err))
        return false;
    file->is_new = !known->digest || file->digest != known->digest;
    return true;
}

static bool has_other_names_or_sizes(GKeyFile *sources, const struct source *card) {
    size_t listed = 0, found = 0;
    g_strfreev(g_key_file_get_keys(sources, LIST, &listed, NULL));
    for (guint i = 0; i < card->files->len; i++) {
        const struct source_file *file = SOURCE_FILE(card, i);
        struct source_file known;
        if (file->role != ROLE_MEDIA)
            continue;
        if (!card_files_recall(sources, file->path, &known) || known.bytes != file->bytes)
            return true;
        found++;
    }
    return found != listed;
}

bool card_files_compare(GKeyFile *sources, struct source *card, bool is_quick,
                        struct card_changes *changes, struct error *err) {
    changes->has_any = has_other_names_or_sizes(sources, card);
    for (guint i = 0; i < card->files->len; i++) {
        struct source_file *file = SOURCE_FILE(card, i), known;
        if (file->role != ROLE_MEDIA)
            continue;
        file->is_new =
            !card_files_recall(sources, file->path, &known) || known.bytes != file->bytes;
        if (!file->is_new && is_quick && !changes->has_any)
            /* The old stamp is kept, so that the thorough check still sees that it has changed. */
            file->stamp = known.stamp;
        else if (!file->is_new && is_quick)
            file->is_new = file->stamp != known.stamp;
        else if (!file->is_new && !judge(card, file, &known, err))
            return false;
        if (file->is_new) {
            changes->has_any = true;
            continue;
        }
        file->sample = file->sample ? file->sample : known.sample;
        file->digest = known.digest;
        g_hash_table_add(changes->unchanged, file->path);
    }
    return true;
}

/* ---- Links ---- */

bool card_files_allow_links(const struct store *store, const char *content, struct error *err) {
    g_autofree char *card = g_canonicalize_filename(store->content, NULL),
                    *link = g_strconcat(content, CARD_LINK_ENDING, NULL),
                    *folder = g_path_get_dirname(link);
    if (g_file_test(link, G_FILE_TEST_IS_SYMLINK))
        return true;
    return (symlink(card, link) == 0 || error_system(err, errno, "cannot save %s", link)) &&
           file_sync_folder(folder, err);
}

/* Settings are always copied. With a link, a folder could lose its dates and keep its pictures. */
static bool link_file(const struct store *store, struct source *card, struct source_file *file,
                      const char *path, struct error *err) {
    if (file->role == ROLE_FOLDER)
        return mkdir(path, 0755) == 0 || error_system(err, errno, "cannot save %s", path);
    if (pool_take(store, (struct pool_key){file->bytes, file->digest}, path, false))
        return true;
    if (settings_name_is_likely(file->path, false))
        return source_copy(card, file, path, NULL, err);
    g_autofree char *folder = g_canonicalize_filename(store->content, NULL),
                    *target = g_build_filename(folder, file->path, NULL);
    return symlink(target, path) == 0 || error_system(err, errno, "cannot save %s", path);
}

bool card_files_link(const struct store *store, struct source *card, const char *content,
                     bool with_settings, struct error *err) {
    bool ok = mkdir(content, 0755) == 0 || error_system(err, errno, "cannot save %s", content);
    for (guint i = 0; ok && i < card->files->len; i++) {
        struct source_file *file = SOURCE_FILE(card, i);
        g_autofree char *path = g_build_filename(content, file->path, NULL);
        if (with_settings || file->role == ROLE_MEDIA || file->role == ROLE_FOLDER)
            ok = link_file(store, card, file, path, err);
    }
    return ok;
}

struct visit {
    const char *card;
    card_link_fn *visit;
    void *context;
    int number, count;
};

static bool visit_link(void *context, const char *path, const char *target) {
    struct visit *visit = context;
    if (!path_is_within(target, visit->card) || !target[strlen(visit->card)])
        return true;
    visit->count++;
    return visit->visit(visit->context, visit->number, path, target + strlen(visit->card) + 1);
}

bool card_files_visit_links(struct history *history, card_link_fn *visit, void *context) {
    const struct store *store = history->store;
    g_autofree char *card = g_canonicalize_filename(store->content, NULL),
                    *trash = trash_folder(store);
    g_autoptr(GArray) numbers = version_numbers_in(store->folder);
    for (guint i = 0; i < numbers->len; i++) {
        struct visit own = {card, visit, context, g_array_index(numbers, int, i), 0};
        g_autofree char *content = version_path(store, own.number, VERSION_CONTENT),
                        *link = g_strconcat(content, CARD_LINK_ENDING, NULL);
        if (!g_file_test(link, G_FILE_TEST_IS_SYMLINK))
            continue;
        if (!tree_visit_links(content, visit_link, &own))
            return false;
        if (own.count == 0)
            unlink(link); /* so that this version is not searched again */
    }
    return tree_visit_links(trash, visit_link, &(struct visit){card, visit, context, 0, 0});
}

struct dropping {
    GHashTable *unchanged;
    GHashTable *counts; /* from a version's number to how many links it has lost */
    struct error *err;
};

static bool drop_if_changed(void *context, int number, const char *path, const char *on_card) {
    struct dropping *dropping = context;
    if (g_hash_table_contains(dropping->unchanged, on_card))
        return true;
    void *key = GINT_TO_POINTER(number);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(dropping->counts, key));
    g_hash_table_insert(dropping->counts, key, GINT_TO_POINTER(count + 1));
    return unlink(path) == 0 || error_system(dropping->err, errno, "cannot remove %s", path);
}

static bool note_missing(const struct store *store, int number, int count, struct error *err) {
    g_autofree char *folder = number ? version_path(store, number, NULL) : trash_folder(store);
    struct version version;
    if (!durable_sync_folders(folder, err))
        return false;
    if (!number || !version_read(store, number, &version, err))
        return true;
    g_autofree char *content = version_path(store, number, VERSION_CONTENT);
    g_autoptr(transaction_handle) transaction = transaction_begin();
    version.missing += count;
    version_count(&version, content);
    if (!version_write(transaction, folder, &version, err))
        return false;
    transaction_commit(transaction);
    return true;
}

bool card_files_drop_links(struct history *history, GHashTable *unchanged, struct error *err) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    bool ok = card_files_visit_links(history, drop_if_changed,
                                     &(struct dropping){unchanged, counts, err});
    GHashTableIter next;
    g_hash_table_iter_init(&next, counts);
    for (void *number, *count; ok && g_hash_table_iter_next(&next, &number, &count);)
        ok = note_missing(history->store, GPOINTER_TO_INT(number), GPOINTER_TO_INT(count), err);
    return ok;
}
