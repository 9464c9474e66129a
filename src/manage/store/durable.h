/* Changes to files that a power cut leaves either made or not. */
#pragma once

#include <glib.h>

#include "base/error.h"

#define HIDDEN_PREFIX ".kmspin-" /* of a file that is still being written, or is being removed */
#define UPLOAD_PREFIX HIDDEN_PREFIX "upload-"

[[nodiscard]] bool durable_write(const char *path, const void *bytes, size_t size, mode_t mode,
                                 struct error *err);

/* Within one file system. It makes the folders that to needs. */
[[nodiscard]] bool durable_rename(const char *from, const char *to, struct error *err);

[[nodiscard]] bool durable_make_folder(const char *path, struct error *err);
[[nodiscard]] bool durable_sync_folder(const char *path, struct error *err);

/* Of a folder and every folder below it. */
[[nodiscard]] bool durable_sync_folders(const char *path, struct error *err);

/* Told of each piece that has been copied. It returns false to stop the copy. */
struct progress_listener {
    bool (*add)(void *context, int64_t done_bytes);
    void *context;
};

/* The bytes of one file, from wherever they come. */
struct byte_stream {
    ssize_t (*read)(void *context, void *out, size_t room); /* as read() */
    void *context;
    int64_t bytes;    /* any other length is a failure */
    const char *name; /* for messages */
};

/* Makes the new file to, and syncs it. If to is NULL, the bytes are only read. progress and digest
 * may be NULL. A failure to read has the code EBADMSG. */
[[nodiscard]] bool durable_save(struct byte_stream from, const char *to,
                                const struct progress_listener *progress, uint64_t *digest,
                                struct error *err);

/* The same from a file. */
[[nodiscard]] bool durable_copy(const char *from, const char *to, int64_t bytes,
                                const struct progress_listener *progress, uint64_t *digest,
                                struct error *err);

/* Call it as a long file is written, so that its pages do not push others out of memory. */
#define FLUSH_EVERY_BYTES (8 << 20)
[[nodiscard]] bool durable_flush(int fd);

/* Of a file, or a folder and all in it. It follows no link, and does what it can. */
void durable_remove_all(const char *path);

/* The same in one step, for a folder of which no half may ever be found. It is given a hidden name
 * in the folder bin first, which is on the same file system. */
[[nodiscard]] bool durable_discard(const char *path, const char *bin, struct error *err);
