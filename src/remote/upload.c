#include "remote/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "flat/catalog.h"
#include "remote/content.h"
#include "remote/storage.h"

struct upload {
    char *partial; /* NULL once it has its name */
    int fd;
    int64_t bytes, flushed_bytes;
};

static bool refuse_size(struct request *request) {
    return reply_refusal(request, MHD_HTTP_CONTENT_TOO_LARGE, "a file may have at most %d GB",
                         (int)(UPLOAD_MAX_BYTES / 1000000000));
}

static bool may_take_name(struct request *request, const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return reply_refusal(request, MHD_HTTP_CONFLICT, "%s is a folder; choose another name",
                             request->path);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return strcmp(request_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH), "*") != 0 ||
               reply_refusal(request, MHD_HTTP_PRECONDITION_FAILED, "there is a %s already",
                             request->path);
    g_autofree char *top = content_folder(request->remote);
    return tree_count(top) < CATALOG_FILES_MAX ||
           reply_refusal(request, MHD_HTTP_INSUFFICIENT_STORAGE,
                         "the content is at its limit of %d files; delete some first",
                         CATALOG_FILES_MAX);
}

void upload_begin(struct request *request, int64_t bytes) {
    g_autofree char *path = content_resolve(request);
    if (!path || !may_take_name(request, path) ||
        (bytes > UPLOAD_MAX_BYTES && !refuse_size(request)) || !storage_make_room(request, bytes))
        return;
    struct upload *upload = request->upload = g_new0(struct upload, 1);
    upload->partial =
        g_build_filename(content_disk(request->remote), HIDDEN_PREFIX "upload-XXXXXX", NULL);
    struct error err;
    if ((upload->fd = mkostemp(upload->partial, O_CLOEXEC)) < 0) {
        error_system(&err, errno, "cannot write to %s", content_disk(request->remote));
        g_clear_pointer(&upload->partial, g_free);
        reply_failure(request, &err);
    }
}

static bool refuse_write(struct request *request) {
    struct error err;
    error_system(&err, errno, "cannot save %s", request->path);
    return reply_failure(request, &err);
}

void upload_add(struct request *request, const char *bytes, size_t size) {
    struct upload *upload = request->upload;
    upload->bytes += (int64_t)size;
    bool is_due = upload->bytes - upload->flushed_bytes >= FLUSH_EVERY_BYTES;
    if (upload->bytes > UPLOAD_MAX_BYTES)
        refuse_size(request);
    else if (!file_write_all(upload->fd, bytes, size) || (is_due && !durable_flush(upload->fd)))
        refuse_write(request);
    else if (is_due && storage_make_room(request, 1)) /* others may be writing too */
        upload->flushed_bytes = upload->bytes;
    if (request->status)
        upload_end(request);
}

void upload_finish(struct request *request) {
    struct upload *upload = request->upload;
    (void)fchmod(upload->fd, 0644); /* FAT may refuse */
    if (fsync(upload->fd) != 0 && !refuse_write(request))
        return;
    g_autoptr(change_handle) change = change_begin(request);
    g_autofree char *path = change ? content_resolve(request) : NULL;
    if (!path || !may_take_name(request, path))
        return;
    bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    struct error err;
    if (!durable_rename(upload->partial, path, &err)) {
        reply_failure(request, &err);
        return;
    }
    g_clear_pointer(&upload->partial, g_free);
    reply_json(request, is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK, json_object_new_object());
}

void upload_end(struct request *request) {
    struct upload *upload = g_steal_pointer(&request->upload);
    if (!upload)
        return;
    if (upload->partial)
        unlink(upload->partial);
    file_close(&upload->fd);
    g_free(upload->partial);
    g_free(upload);
}
