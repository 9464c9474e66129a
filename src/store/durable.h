/* Changes to files that a power cut leaves either made or not. */
#pragma once

#include <glib.h>

#include "base/error.h"

#define HIDDEN_PREFIX ".kmspin-" /* of a file that is still being written */

bool durable_write(const char *path, const void *bytes, size_t size, mode_t mode,
                   struct error *err);

/* Within one file system. It makes the folders that to needs. */
bool durable_rename(const char *from, const char *to, struct error *err);

/* The same between any two. A cut may leave the file in both places. */
bool durable_move(const char *from, const char *to, struct error *err);

bool durable_make_folder(const char *path, struct error *err);
bool durable_sync_folder(const char *path, struct error *err);

/* done_bytes is since the last call. */
typedef void copy_progress(void *context, int64_t done_bytes);

/* Makes the new file to, and syncs it. It fails unless there are that many bytes to copy. progress
 * may be NULL. */
bool durable_copy(const char *from, const char *to, int64_t bytes, copy_progress *progress,
                  void *context, struct error *err);

/* Call it as a long file is written, so that its pages do not push others out of memory. */
#define FLUSH_EVERY_BYTES (8 << 20)
bool durable_flush(int fd);

/* Of a file, or a folder and all in it. It follows no link, and does what it can. */
void durable_remove_all(const char *path);
