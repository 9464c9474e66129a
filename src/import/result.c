#include "import/result.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "import/caps.h"

void result_start(struct result *result) {
    *result = (struct result){g_byte_array_new(), g_string_new(NULL), g_string_new(NULL)};
    result_reserve(result, sizeof(struct flat_header));
}

void result_free(struct result *result) {
    g_byte_array_unref(result->bytes);
    g_string_free(result->sources, TRUE);
    g_string_free(result->notes, TRUE);
}

void *result_reserve(struct result *result, size_t size) {
    guint start = result->bytes->len;
    g_byte_array_set_size(result->bytes, start + (guint)size);
    return memset(result->bytes->data + start, 0, size);
}

void result_append(struct result *result, const void *bytes, size_t size) {
    g_byte_array_append(result->bytes, bytes, (guint)size);
}

void result_depend_on(struct result *result, const char *path) {
    uint64_t stamp = flat_stamp(path);
    g_string_append_len(result->sources, (const char *)&stamp, sizeof stamp);
    g_string_append_len(result->sources, path, (gssize)strlen(path) + 1);
}

void result_note(struct result *result, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(result->notes, format, args);
    va_end(args);
    g_string_append_c(result->notes, '\0');
}

bool result_finish(struct result *result, enum flat_kind kind, struct error *err) {
    GByteArray *bytes = result->bytes;
    struct flat_header header = {.version = FLAT_VERSION,
                                 .kind = kind,
                                 .body_bytes = bytes->len - sizeof header,
                                 .sources_bytes = (uint32_t)result->sources->len,
                                 .notes_bytes = (uint32_t)result->notes->len};
    memcpy(header.magic, FLAT_MAGIC, sizeof header.magic);
    memcpy(bytes->data, &header, sizeof header);
    g_byte_array_append(bytes, (guint8 *)result->sources->str, header.sources_bytes);
    g_byte_array_append(bytes, (guint8 *)result->notes->str, header.notes_bytes);

    struct flat_file file;
    return flat_parse(bytes->data, bytes->len, &file, err) &&
           (kind == FLAT_CATALOG || flat_is_fresh(&file) ||
            error_set(err, "it is still being written; wait for the copy to end"));
}

GBytes *result_read_source(struct result *result, const char *path, int64_t max_bytes,
                           struct error *err) {
    result_depend_on(result, path);
    struct stat info;
    int fd = file_open_regular(path, &info, err);
    if (fd < 0)
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) map = NULL;
    if (info.st_size == 0)
        error_set(err, "the file is empty; copy it again");
    else if (info.st_size > max_bytes)
        error_set(err, "the file is over the limit of %d MB; save a smaller copy",
                  (int)(max_bytes / MEGABYTE));
    else if (!(map = g_mapped_file_new_from_fd(fd, FALSE, &failure)))
        error_set(err, "%s", failure->message);
    close(fd);
    return map ? g_mapped_file_get_bytes(map) : NULL;
}
