#include "files/result.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/zip_end.h"
#include "files/limits.h"
#include "files/vfs.h"

/* The buffer grows by this much more than is needed. Doubling it could reserve as much again as a
 * model's textures take, and that would count toward the memory cap. */
#define SPARE_BYTES ((size_t)256 * 1024)
#define FINDINGS_MAX_BYTES (8 * MEGABYTE)

static GHashTable *new_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void result_start(struct result *result, const char *root) {
    *result =
        (struct result){.sources = g_string_new(NULL),
                        .notes = g_string_new(NULL),
                        .remarks = g_string_new(NULL),
                        .said = new_set(),
                        .wholes = new_set(),
                        .ends = new_set(),
                        .stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .root = root,
                        .cache = ""};
    result_reserve(result, sizeof(struct flat_header));
}

void result_free(struct result *result) {
    g_free(result->bytes);
    g_string_free(result->sources, TRUE);
    g_string_free(result->notes, TRUE);
    g_string_free(result->remarks, TRUE);
    g_hash_table_unref(result->said);
    g_hash_table_unref(result->wholes);
    g_hash_table_unref(result->ends);
    g_hash_table_unref(result->stamps);
}

/* Prefaults the pages. One call for many pages costs half as much as a page fault for each, and a
 * failure does no harm. */
static void populate(uint8_t *start, size_t size) {
    size_t into_page = (uintptr_t)start % (size_t)getpagesize();
    if (size > SPARE_BYTES)
        madvise(start - into_page, size + into_page, MADV_POPULATE_WRITE);
}

void *result_reserve(struct result *result, size_t size) {
    result->size += size;
    if (result->size > result->capacity) {
        result->capacity = result->size + SPARE_BYTES;
        result->bytes = g_realloc(result->bytes, result->capacity);
    }
    populate(result->bytes + result->size - size, size);
    return memset(result->bytes + result->size - size, 0, size);
}

void result_append(struct result *result, const void *bytes, size_t size) {
    memcpy(result_reserve(result, size), bytes, size);
}

/* A stamp only detects a file that is still being copied. The cache relies on digests. */
static char *stamp_of(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return g_strdup("");
    return g_strdup_printf("%jd %jd.%ld", (intmax_t)info.st_size, (intmax_t)info.st_ctim.tv_sec,
                           (long)info.st_ctim.tv_nsec);
}

static void take_stamp(struct result *result, const char *any_path) {
    char path[PATH_MAX];
    path_on_disk(any_path, path);
    if (!g_hash_table_contains(result->stamps, path))
        g_hash_table_insert(result->stamps, g_strdup(path), stamp_of(path));
}

static int64_t start_of_end(const char *path) {
    struct stat info;
    struct error ignored;
    int fd = file_open_regular(path, &info, &ignored);
    int64_t start = fd < 0 ? 0 : zip_directory_start(fd, info.st_size);
    file_close(&fd);
    return start;
}

enum part {
    PART_ALL,
    PART_END,
    PART_BOTH_ENDS,
};

static void depend(struct result *result, const char *any_path, enum part part) {
    char path[PATH_MAX];
    path_on_disk(any_path, path);
    GHashTable *known = part == PART_ALL ? result->wholes : result->ends;
    if (!g_hash_table_add(known, g_strdup(path)))
        return;
    take_stamp(result, path);
    int64_t start = part == PART_ALL ? 0 : part == PART_END ? start_of_end(path) : DIGEST_ENDS;
    struct digest digest = digest_path(path, start, NULL);
    g_string_append_len(result->sources, (const char *)&digest, sizeof digest);
    g_string_append_len(result->sources, path, (gssize)strlen(path) + 1);
}

void result_depend_on(struct result *result, const char *path) {
    depend(result, path, vfs_is_packed(path) || path_is_zip(path) ? PART_END : PART_ALL);
}

void result_depend_on_end(struct result *result, const char *path) {
    depend(result, path, PART_END);
}

void result_depend_on_clip(struct result *result, const char *path) {
    depend(result, path, vfs_is_packed(path) ? PART_END : PART_BOTH_ENDS);
}

static gboolean has_changed(void *path, void *stamp, void *) {
    g_autofree char *now = stamp_of(path);
    return strcmp(now, stamp) != 0;
}

bool result_sources_changed(const struct result *result) {
    return g_hash_table_find(result->stamps, has_changed, NULL) != NULL;
}

static void add_once(struct result *result, GString *list, char *line) {
    if (list->len < FINDINGS_MAX_BYTES && !g_hash_table_contains(result->said, line)) {
        g_string_append_len(list, line, (gssize)strlen(line) + 1);
        g_hash_table_add(result->said, g_steal_pointer(&line));
    }
    g_free(line);
}

PRINTF_LIKE(3, 0)
static void add_problem(struct result *result, struct problem_subject about, const char *format,
                        va_list args) {
    g_autofree char *message = g_strdup_vprintf(format, args);
    add_once(result, result->notes, problem_pack(about, message));
}

void result_problem(struct result *result, struct problem_subject about, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_problem(result, about, format, args);
    va_end(args);
}

void result_note(struct result *result, const char *path, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_problem(result, ABOUT(PROBLEM_INCOMPLETE, path), format, args);
    va_end(args);
}

void result_remark(struct result *result, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_once(result, result->remarks, g_strdup_vprintf(format, args));
    va_end(args);
}

void result_forget_findings(struct result *result) {
    g_string_truncate(result->notes, 0);
    g_string_truncate(result->remarks, 0);
    g_hash_table_remove_all(result->said);
}

void result_go_without(struct result *result, const struct error *cause) {
    result->is_incomplete |= error_is_temporary(cause);
}

void result_inherit(struct result *result, const struct flat_file *file) {
    g_string_append_len(result->sources, file->sources.records, (gssize)file->sources.size);
    g_string_append_len(result->notes, file->notes, (gssize)file->notes_bytes);
    g_string_append_len(result->remarks, file->remarks, (gssize)file->remarks_bytes);
}

void result_finish(struct result *result, enum flat_kind kind) {
    struct flat_header header = {.kind = kind,
                                 .packing = result->packing,
                                 .is_incomplete = result->is_incomplete,
                                 .body_bytes = result->size - sizeof header,
                                 .sources_bytes = (uint32_t)result->sources->len,
                                 .notes_bytes = (uint32_t)result->notes->len,
                                 .remarks_bytes = (uint32_t)result->remarks->len};
    memcpy(result->bytes, &header, sizeof header);
    result_append(result, result->sources->str, header.sources_bytes);
    result_append(result, result->notes->str, header.notes_bytes);
    result_append(result, result->remarks->str, header.remarks_bytes);
    flat_seal(result->bytes, result->size);
}

GBytes *result_map_file(struct result *result, const char *path, int64_t max_bytes,
                        struct error *err) {
    return vfs_read(path, result->root, max_bytes, &(bool){false}, err);
}

GBytes *result_read_source(struct result *result, const char *path, int64_t max_bytes,
                           struct error *err) {
    take_stamp(result, path);
    bool is_too_large;
    GBytes *bytes = vfs_read(path, result->root, max_bytes, &is_too_large, err);
    /* The result also depends on a file that could not be read. A file that is too large is not
     * worth reading, so only its end counts. If a zip's member could not be read, the whole zip
     * counts, as the member can be repaired with no change to the zip's directory. */
    depend(result, path, is_too_large || (bytes && vfs_is_packed(path)) ? PART_END : PART_ALL);
    if (!bytes)
        result_go_without(result, err);
    return bytes;
}
