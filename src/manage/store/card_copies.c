#include "store/card_copies.h"

#include <unistd.h>

#include "store/card_files.h"
#include "store/opening.h"
#include "store/pool.h"
#include "store/space.h"
#include "store/tree.h"

#define BATCH_FILES 32
#define FEW_BYTES (8 << 20)

struct batch {
    const struct store *store;
    struct source card; /* only its path is used */
    struct draft *draft;
    GKeyFile *sources;
    GHashTable *wanted; /* from a path on the card to its struct source_file */
    GPtrArray *chosen;  /* the files of wanted that this batch copies */
    int64_t wanted_bytes;
};

static void free_file(void *file) {
    g_free(((struct source_file *)file)->path);
    g_free(file);
}

/* A file that has changed since the list was made is left for the next boot to deliver. */
static bool is_as_listed(const struct batch *batch, const struct source_file *file) {
    g_autofree char *path = g_build_filename(batch->store->content, file->path, NULL);
    struct stat info;
    return stat(path, &info) == 0 && info.st_size == file->bytes &&
           tree_stamp_of(&info) == file->stamp;
}

static bool note_wanted(void *context, int, const char *, const char *on_card) {
    struct batch *batch = context;
    struct source_file known;
    if (g_hash_table_contains(batch->wanted, on_card) ||
        !card_files_recall(batch->sources, on_card, &known) || !is_as_listed(batch, &known))
        return true;
    struct source_file *file = g_memdup2(&known, sizeof known);
    file->path = g_strdup(on_card);
    g_hash_table_insert(batch->wanted, file->path, file);
    g_ptr_array_add(batch->chosen, file);
    batch->wanted_bytes += file->bytes;
    return true;
}

static int by_size(const void *one, const void *other) {
    int64_t a = (*(struct source_file *const *)one)->bytes,
            b = (*(struct source_file *const *)other)->bytes;
    return (a > b) - (a < b);
}

static bool choose(struct batch *batch, int64_t max_bytes) {
    struct error ignored;
    g_autoptr(history_handle) history =
        history_linked_version(batch->store) ? history_open(batch->store, &ignored) : NULL;
    if (!history)
        return false;
    batch->sources = sources_read(batch->store, history->current);
    card_files_visit_links(history, note_wanted, batch);
    g_clear_pointer(&batch->sources, g_key_file_unref);
    if (2 * batch->wanted_bytes > space_free_bytes(batch->store))
        return false;
    g_ptr_array_sort(batch->chosen, by_size);
    guint count = 0;
    for (; count < MIN_OF(batch->chosen->len, BATCH_FILES); count++)
        if ((max_bytes -= ((struct source_file *)batch->chosen->pdata[count])->bytes) < 0)
            break;
    g_ptr_array_set_size(batch->chosen, (int)count);
    batch->draft = count > 0 ? draft_create(history, &ignored) : NULL;
    return batch->draft;
}

static char *copy_path(const struct batch *batch, guint index) {
    return g_strdup_printf("%s/%u", batch->draft->folder, index);
}

static bool may_go_on(void *stop, int64_t) {
    return !stop || !*(const atomic_bool *)stop;
}

static bool copy(struct batch *batch, const atomic_bool *stop) {
    const struct progress_listener listener = {may_go_on, (void *)stop};
    struct error ignored;
    for (guint i = 0; i < batch->chosen->len; i++) {
        struct source_file *file = batch->chosen->pdata[i];
        g_autofree char *path = copy_path(batch, i);
        if (!source_sample(&batch->card, file, &ignored) ||
            !source_copy(&batch->card, file, path, &listener, &ignored) ||
            !is_as_listed(batch, file))
            return false;
        pool_offer(batch->store, (struct pool_key){file->bytes, file->digest}, path);
    }
    return true;
}

static bool replace_link(void *context, int, const char *path, const char *on_card) {
    struct batch *batch = context;
    guint index;
    if (!g_ptr_array_find(batch->chosen, g_hash_table_lookup(batch->wanted, on_card), &index))
        return true;
    g_autofree char *from = copy_path(batch, index);
    unlink(batch->draft->content);
    return link(from, batch->draft->content) == 0 &&
           durable_rename(batch->draft->content, path, &(struct error){0});
}

static bool put_in_place(struct batch *batch) {
    struct error ignored;
    g_autoptr(history_handle) history = history_open(batch->store, &ignored);
    if (!history)
        return false;
    g_autoptr(GKeyFile) sources = sources_read(batch->store, history->current);
    for (guint i = 0; i < batch->chosen->len; i++) {
        const struct source_file *file = batch->chosen->pdata[i];
        struct source_file known;
        if (!card_files_recall(sources, file->path, &known) || known.stamp != file->stamp)
            return false;
        card_files_note_one(sources, file);
    }
    g_autofree char *folder = version_path(batch->store, history->current, NULL);
    g_autoptr(transaction_handle) transaction = transaction_begin();
    if (!sources_write(transaction, folder, sources, &ignored))
        return false;
    transaction_commit(transaction);
    return card_files_visit_links(history, replace_link, batch);
}

/* Returns whether it has made any copies. */
static bool copy_batch(const struct store *store, int64_t max_bytes, const atomic_bool *stop) {
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    struct batch batch = {
        store, {.path = (char *)store->content}, .wanted = wanted, .chosen = chosen};
    if (store->is_in_place || !choose(&batch, max_bytes))
        return false;
    bool ok = copy(&batch, stop) && put_in_place(&batch);
    draft_discard(batch.draft);
    if (!ok)
        pool_collect(store);
    return ok;
}

void card_copies_make_few(const struct store *store) {
    copy_batch(store, FEW_BYTES, NULL);
}

void card_copies_make_all(const struct store *store, const atomic_bool *stop) {
    while (!*stop && copy_batch(store, INT64_MAX, stop))
        continue;
}
