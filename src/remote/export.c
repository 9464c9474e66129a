/* All the content as one zip, made while it is sent. It holds a kmspin folder, as a card does. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "remote/api.h"
#include "remote/content.h"

#define STEP_BYTES 65536

struct export {
    struct archive *zip;
    GPtrArray *paths, *names;
    guint next;
    int fd;              /* of the file that is being added */
    GByteArray *pending; /* what the zip has written, and the client has yet to get */
    bool is_complete;
};

static la_ssize_t take_output(struct archive *zip, void *context, const void *bytes, size_t size) {
    (void)zip;
    g_byte_array_append(((struct export *)context)->pending, bytes, (guint)size);
    return (la_ssize_t)size;
}

static bool begin_file(struct export *export) {
    const char *path = export->paths->pdata[export->next],
               *name = export->names->pdata[export->next];
    export->next++;
    struct stat info;
    if ((export->fd = file_open_regular(path, &info, &(struct error){0})) < 0)
        return false;
    /* With no time: the board may have had no clock, and time_t differs among 32-bit systems. */
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, info.st_size);
    bool ok = archive_write_header(export->zip, entry) >= ARCHIVE_WARN;
    archive_entry_free(entry);
    return ok;
}

static bool go_on(struct export *export) {
    if (export->fd < 0 && export->next < export->paths->len)
        return begin_file(export);
    if (export->fd < 0) {
        export->is_complete = true;
        return archive_write_close(export->zip) == ARCHIVE_OK;
    }
    char step[STEP_BYTES];
    ssize_t got = read(export->fd, step, sizeof step);
    if (got == 0)
        file_close(&export->fd);
    return got == 0 || (got > 0 && archive_write_data(export->zip, step, (size_t)got) == got);
}

/* A file that has gone meanwhile fails the download, so that no backup is short in silence. */
static ssize_t send_more(void *context, uint64_t position, char *out, size_t room) {
    (void)position;
    struct export *export = context;
    while (export->pending->len == 0 && !export->is_complete)
        if (!go_on(export))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    guint size = (guint)MIN_OF(room, export->pending->len);
    if (size == 0)
        return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(out, export->pending->data, size);
    g_byte_array_remove_range(export->pending, 0, size);
    return size;
}

static void end(void *context) {
    struct export *export = context;
    archive_write_fail(export->zip); /* or it would pad the unfinished file */
    archive_write_free(export->zip);
    file_close(&export->fd);
    g_ptr_array_unref(export->paths);
    g_ptr_array_unref(export->names);
    g_byte_array_unref(export->pending);
    g_free(export);
}

static void add(struct export *export, char *path, const char *name) {
    g_ptr_array_add(export->paths, path);
    g_ptr_array_add(export->names, g_build_filename("kmspin", name, NULL));
}

void export_get(struct request *request) {
    const struct remote *remote = request->remote;
    g_autofree char *top = content_folder(remote);
    struct error err;
    g_autoptr(GArray) entries = tree_list(top, &err);
    if (!entries) {
        reply_failure(request, &err);
        return;
    }
    struct export *export = g_new(struct export, 1);
    *export = (struct export){archive_write_new(), g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free), .fd = -1,
                              .pending = g_byte_array_new()};
    bool has_own_settings = false;
    for (guint i = 0; i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        g_autofree char *path = g_build_filename(top, entry->path, NULL);
        has_own_settings |= strcmp(entry->path, SETTINGS_NAME) == 0;
        if (!entry->is_folder && !file_is_same(path, remote->setup_path))
            add(export, g_steal_pointer(&path), entry->path);
    }
    if (remote->settings && !has_own_settings &&
        g_file_test(remote->settings, G_FILE_TEST_IS_REGULAR))
        add(export, g_strdup(remote->settings), SETTINGS_NAME);
    archive_write_set_format_zip(export->zip);
    archive_write_set_options(export->zip, "zip:compression=store,zip:hdrcharset=UTF-8");
    archive_write_set_bytes_per_block(export->zip, 0);
    archive_write_open(export->zip, export, NULL, take_output, NULL);
    reply_with(
        request, MHD_HTTP_OK, "application/zip",
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STEP_BYTES, send_more, export, end));
    MHD_add_response_header(request->response, "Content-Disposition",
                            "attachment; filename=kmspin.zip");
}
