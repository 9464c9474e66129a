#include "catalog/clip_memo.h"

#include "base/file.h"
#include "files/cache_writer.h"
#include "files/result.h"

/* A listing that runs into its time limit leaves what it has done to the next listing. */
#define SAVE_EVERY_NS (10 * NS_PER_S)

struct entry {
    uint64_t key; /* it comes first, for g_int64_hash() */
    struct clip_answer answer;
    uint32_t is_used;
};

static void load(struct clip_memo *memo) {
    memo->entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    memo->saved_at_ns = clock_now_ns();
    struct error ignored;
    int fd = memo->path ? file_open_regular(memo->path, &(struct stat){0}, &ignored) : -1;
    g_autoptr(GMappedFile) map =
        fd >= 0 && flat_is_intact(fd, NULL) ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;
    file_close(&fd);
    struct flat_file file;
    if (!map ||
        !flat_parse(g_mapped_file_get_contents(map), g_mapped_file_get_length(map), &file,
                    &ignored) ||
        file.kind != FLAT_CLIP_MEMO)
        return;
    for (size_t i = 0; i < file.body_bytes / sizeof(struct entry); i++) {
        struct entry *entry = g_memdup2(file.body + i * sizeof *entry, sizeof *entry);
        entry->is_used = false;
        g_hash_table_add(memo->entries, entry);
    }
}

static void append(void *entry, void *, void *result) {
    result_append(result, entry, sizeof(struct entry));
}

static void save(struct clip_memo *memo) {
    if (!memo->path || !memo->path[0])
        return;
    struct result result;
    result_start(&result, "");
    g_hash_table_foreach(memo->entries, append, &result);
    result_finish(&result, FLAT_CLIP_MEMO);
    cache_write(memo->path, &result, NULL);
    result_free(&result);
    memo->saved_at_ns = clock_now_ns();
}

const struct clip_answer *clip_memo_find(struct clip_memo *memo, uint64_t key) {
    if (!memo->entries)
        load(memo);
    struct entry *entry = g_hash_table_lookup(memo->entries, &key);
    if (!entry)
        return NULL;
    entry->is_used = true;
    return &entry->answer;
}

void clip_memo_add(struct clip_memo *memo, uint64_t key, const struct clip_answer *answer) {
    struct entry *entry = g_new0(struct entry, 1);
    entry->key = key;
    entry->answer = *answer;
    entry->is_used = memo->has_news = true;
    g_hash_table_add(memo->entries, entry);
    if (clock_now_ns() - memo->saved_at_ns > SAVE_EVERY_NS)
        save(memo);
}

static gboolean is_unused(void *entry, void *, void *) {
    return !((const struct entry *)entry)->is_used;
}

void clip_memo_finish(struct clip_memo *memo) {
    if (memo->has_news) {
        g_hash_table_foreach_remove(memo->entries, is_unused, NULL);
        save(memo);
    }
    g_clear_pointer(&memo->entries, g_hash_table_unref);
}
