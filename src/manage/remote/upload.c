#include "remote/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "remote/content.h"
#include "store/opening.h"
#include "store/space.h"

#define CHECK_EVERY_BYTES (1 << 20)

static bool refuse_size(struct request *request) {
    return reply_refusal(request, MHD_HTTP_CONTENT_TOO_LARGE, "a file may have at most %d GB",
                         (int)(UPLOAD_MAX_BYTES / 1'000'000'000));
}

bool upload_may_take_name(struct request *request, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return reply_refusal(request, MHD_HTTP_CONFLICT, "%s is a folder; choose another name",
                             request->path);
    if (request_has_option(request, "folder", "existing") && strchr(request->path, '/') &&
        !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return reply_coded(request, MHD_HTTP_CONFLICT, "show_gone",
                           "its show has been deleted, renamed or replaced");
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return strcmp(request_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH), "*") != 0 ||
               reply_coded(request, MHD_HTTP_PRECONDITION_FAILED, "name_taken",
                           "a file named %s exists already", request->path);
    g_autofree char *top = content_folder(request->remote);
    return content_allows_files(request, top, 1);
}

bool upload_check_space(struct request *request, int64_t bytes) {
    const struct store *store = &request->remote->store;
    if (space_check(store, bytes, &(struct error){0}))
        return true;
    int64_t free_bytes = space_most_bytes(store);
    return reply_refusal(request, MHD_HTTP_INSUFFICIENT_STORAGE,
                         "there is not enough space for it: %d MB are free; %s",
                         (int)(MAX_OF(free_bytes, 0) / 1'000'000), space_advice(store));
}

static struct upload *begin(struct request *request, int64_t bytes) {
    struct upload *upload = request->upload = g_new0(struct upload, 1);
    upload->store = &request->remote->store;
    upload->announced_bytes = bytes;
    upload->digest = digest_stream_start();
    upload->path = g_build_filename(content_disk(request->remote), UPLOAD_PREFIX "XXXXXX", NULL);
    struct error err;
    if ((upload->fd = mkostemp(upload->path, O_CLOEXEC)) < 0) {
        error_system(&err, errno, "cannot write to %s", content_disk(request->remote));
        reply_failure(request, &err);
    }
    return upload;
}

void upload_begin_file(struct request *request, int64_t bytes) {
    g_autofree char *path = content_resolve(request, TARGET_NEW_FILE);
    if (!path || !upload_may_take_name(request, path) ||
        (bytes > UPLOAD_MAX_BYTES && !refuse_size(request)) || !upload_check_space(request, bytes))
        return;
    g_autofree char *top = content_folder(request->remote), *folder = g_path_get_dirname(path);
    struct upload *upload = begin(request, bytes);
    upload->had_folder = g_file_test(folder, G_FILE_TEST_IS_DIR);
    upload->dates = dates_above(top, request->path);
}

/* Nothing is removed to free space for a backup that has yet to be checked, or for a file of
 * unknown size. */
static bool refuse_unchecked(struct request *request, bool is_backup) {
    return reply_refusal(
        request, MHD_HTTP_INSUFFICIENT_STORAGE,
        "there is not enough space to receive it; %sempty the trash or remove earlier "
        "versions under History%s",
        is_backup ? "" : "send its Content-Length, or ",
        is_backup && !request->remote->store.is_in_place ? ", or bring the backup on a USB stick"
                                                         : "");
}

void upload_begin_backup(struct request *request, int64_t bytes) {
    if (space_can_write(&request->remote->store, bytes))
        begin(request, bytes)->is_backup = true;
    else
        refuse_unchecked(request, true);
}

static bool refuse_write(struct request *request) {
    struct error err;
    error_system(&err, errno, "cannot save %s", request->path[0] ? request->path : "the backup");
    return reply_failure(request, &err);
}

/* Other uploads may be writing too, so the free space is checked repeatedly. Space is freed a
 * little at a time, so that an upload that breaks off has removed as little of the history as
 * possible. */
static bool find_space(struct request *request, size_t size) {
    struct upload *upload = request->upload;
    const struct store *store = &request->remote->store;
    if (upload->bytes + (int64_t)size <= upload->checked_bytes)
        return true;
    upload->checked_bytes = upload->bytes + (int64_t)size + CHECK_EVERY_BYTES;
    if (space_can_write(store, (int64_t)size + CHECK_EVERY_BYTES))
        return true;
    if (upload->is_backup || upload->announced_bytes <= upload->bytes)
        return refuse_unchecked(request, upload->is_backup);
    struct error err;
    int64_t rest = upload->announced_bytes - upload->bytes;
    g_autoptr(history_handle) history = history_open(store, &err);
    return (history && space_check(store, rest, &err) &&
            space_make(history, MIN_OF(rest, 16 * CHECK_EVERY_BYTES), &err)) ||
           reply_failure(request, &err);
}

static bool write_piece(struct request *request, const char *bytes, size_t size) {
    struct upload *upload = request->upload;
    if (upload->bytes + (int64_t)size > UPLOAD_MAX_BYTES && !upload->is_backup)
        return refuse_size(request);
    if (!find_space(request, size))
        return false;
    upload->bytes += (int64_t)size;
    digest_stream_add(upload->digest, bytes, size);
    bool is_due = upload->bytes - upload->flushed_bytes >= FLUSH_EVERY_BYTES;
    upload->flushed_bytes = is_due ? upload->bytes : upload->flushed_bytes;
    return (file_write_all(upload->fd, bytes, size) && (!is_due || durable_flush(upload->fd))) ||
           refuse_write(request);
}

void upload_add(struct request *request, const char *bytes, size_t size) {
    if (!write_piece(request, bytes, size))
        upload_end(request);
}

bool upload_complete(struct request *request) {
    struct upload *upload = request->upload;
    (void)fchmod(upload->fd, 0644); /* FAT may refuse */
    if (fsync(upload->fd) != 0)
        return refuse_write(request);
    struct pool_key key = {upload->bytes, digest_stream_end(g_steal_pointer(&upload->digest))};
    if (!upload->is_backup)
        pool_offer(&request->remote->store, key, upload->path);
    file_close(&upload->fd);
    return true;
}

void upload_end(struct request *request) {
    upload_discard(g_steal_pointer(&request->upload));
}

void upload_discard(struct upload *upload) {
    if (!upload)
        return;
    bool was_offered = !upload->digest && !upload->is_backup;
    if (unlink(upload->path) == 0 && was_offered)
        pool_collect(upload->store);
    digest_stream_end(upload->digest);
    file_close(&upload->fd);
    g_free(upload->path);
    g_free(upload);
}

void upload_remove_leftovers(const struct remote *remote) {
    g_autoptr(GDir) dir = g_dir_open(content_disk(remote), 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(content_disk(remote), name, NULL);
        if (g_str_has_prefix(name, UPLOAD_PREFIX))
            unlink(path);
    }
}
