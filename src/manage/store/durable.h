/* Changes to files that are either complete or not made at all after a power cut. */
#pragma once

#include <glib.h>

#include "base/error.h"

#define HIDDEN_PREFIX ".kmspin-" /* of a file that is still being written, or is being removed */
#define UPLOAD_PREFIX HIDDEN_PREFIX "upload-"

[[nodiscard]] bool durable_write(const char *path, const void *bytes, size_t size, mode_t mode,
                                 struct error *err);

/* Works within one file system, and creates the destination's folders if they are missing. */
[[nodiscard]] bool durable_rename(const char *from, const char *to, struct error *err);

[[nodiscard]] bool durable_make_folder(const char *path, struct error *err);

/* Syncs a folder and every folder below it. */
[[nodiscard]] bool durable_sync_folders(const char *path, struct error *err);

/* add() is called for each piece that has been copied. It returns false to stop the copy. */
struct progress_listener {
    bool (*add)(void *context, int64_t done_bytes);
    void *context;
};

/* The bytes of one file, from wherever they come. */
struct byte_stream {
    ssize_t (*read)(void *context, void *out, size_t size); /* as read() */
    void *context;
    int64_t bytes;    /* any other length is a failure */
    const char *name; /* for messages */
};

/* Saves the stream as a new file, and syncs it. If the path to is NULL, the bytes are only read.
 * progress and digest may be NULL. If reading fails, err->code is EBADMSG. */
[[nodiscard]] bool durable_save(struct byte_stream from, const char *to,
                                const struct progress_listener *progress, uint64_t *digest,
                                struct error *err);

/* Like durable_save(), but reads from a file. */
[[nodiscard]] bool durable_copy(const char *from, const char *to, int64_t bytes,
                                const struct progress_listener *progress, uint64_t *digest,
                                struct error *err);

/* Call this at intervals while a long file is written, so that the file's pages do not push other
 * pages out of memory. */
#define FLUSH_EVERY_BYTES (8 << 20)
[[nodiscard]] bool durable_flush(int fd);

/* Removes a file, or a folder and everything in it. It follows no link, and ignores failures. */
void durable_remove_all(const char *path);

/* Removes a folder atomically, so that it is never found half removed. The folder is first moved to
 * a hidden name in the folder bin, which must be on the same file system. */
[[nodiscard]] bool durable_discard(const char *path, const char *bin, struct error *err);
