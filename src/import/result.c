#include "import/result.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "import/limits.h"

/* Doubling would ask for as much again as a model's textures take, and the cap counts it. */
#define SPARE_BYTES ((size_t)256 * 1024)

void result_start(struct result *result, const char *root) {
    *result =
        (struct result){.sources = g_string_new(NULL),
                        .notes = g_string_new(NULL),
                        .stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .root = root};
    result_reserve(result, sizeof(struct flat_header));
}

void result_free(struct result *result) {
    g_free(result->bytes);
    g_string_free(result->sources, TRUE);
    g_string_free(result->notes, TRUE);
    g_hash_table_unref(result->stamps);
}

/* One call for many pages costs half as much as a fault for each. It is only advice. */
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

/* Only for telling a copy that is under way. What may be cached rests on digests. */
static char *stamp_of(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return g_strdup("");
    return g_strdup_printf("%jd %jd.%ld", (intmax_t)info.st_size, (intmax_t)info.st_ctim.tv_sec,
                           (long)info.st_ctim.tv_nsec);
}

void result_depend_on(struct result *result, const char *path) {
    if (g_hash_table_contains(result->stamps, path))
        return;
    g_hash_table_insert(result->stamps, g_strdup(path), stamp_of(path));
    struct digest digest = digest_path(path, NULL);
    g_string_append_len(result->sources, (const char *)&digest, sizeof digest);
    g_string_append_len(result->sources, path, (gssize)strlen(path) + 1);
}

static gboolean has_changed(void *path, void *stamp, void *unused) {
    (void)unused;
    g_autofree char *now = stamp_of(path);
    return strcmp(now, stamp) != 0;
}

bool result_sources_changed(const struct result *result) {
    return g_hash_table_find(result->stamps, has_changed, NULL) != NULL;
}

void result_note(struct result *result, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(result->notes, format, args);
    va_end(args);
    g_string_append_c(result->notes, '\0');
}

void result_note_about(struct result *result, const char *path, const char *text) {
    bool is_named = g_str_has_prefix(text, path);
    result_note(result, "%s%s%s", is_named ? "" : path, is_named ? "" : ": ", text);
}

void result_go_without(struct result *result, const struct error *cause) {
    result->is_incomplete |= error_is_temporary(cause);
}

void result_finish(struct result *result, enum flat_kind kind) {
    struct flat_header header = {.kind = kind,
                                 .is_incomplete = result->is_incomplete,
                                 .body_bytes = result->size - sizeof header,
                                 .sources_bytes = (uint32_t)result->sources->len,
                                 .notes_bytes = (uint32_t)result->notes->len};
    memcpy(result->bytes, &header, sizeof header);
    result_append(result, result->sources->str, header.sources_bytes);
    result_append(result, result->notes->str, header.notes_bytes);
    flat_seal(result->bytes, result->size);
}

static GBytes *map_file(struct result *result, const char *path, int64_t max_bytes, bool is_source,
                        struct error *err) {
    struct stat info;
    int fd = file_open_within(path, result->root, &info, err);
    /* Also on one that cannot be opened yet. For one that is too large to be worth reading, its
     * folder stands in, whose digest holds its size. */
    g_autofree char *folder = g_path_get_dirname(path);
    if (is_source)
        result_depend_on(result, fd < 0 || info.st_size <= max_bytes ? path : folder);
    if (fd < 0)
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) map = NULL;
    if (info.st_size == 0)
        error_set(err, EMPTY_FILE);
    else if (info.st_size > max_bytes)
        error_set(err, "the file is over the limit of %d MB; save a smaller copy",
                  (int)(max_bytes / MEGABYTE));
    else if (!(map = g_mapped_file_new_from_fd(fd, FALSE, &failure)))
        error_temporary(err, "%s", failure->message);
    close(fd);
    return map ? g_mapped_file_get_bytes(map) : NULL;
}

GBytes *result_map_file(struct result *result, const char *path, int64_t max_bytes,
                        struct error *err) {
    return map_file(result, path, max_bytes, false, err);
}

GBytes *result_read_source(struct result *result, const char *path, int64_t max_bytes,
                           struct error *err) {
    GBytes *bytes = map_file(result, path, max_bytes, true, err);
    if (!bytes)
        result_go_without(result, err);
    return bytes;
}
