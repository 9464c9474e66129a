/* Files: safe opening, whole writes and atomic replacement. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"
#include "base/path.h"

/* Opens a regular file for reading, never blocking on a pipe or device. Returns -1 on failure. */
int file_open_regular(const char *path, struct stat *info, struct error *err);

/* Like file_open_regular(), for a file that must lie in root or below it once all links are
 * followed. An empty root allows any file. If the path leads into a zip or a PDF, the zip or PDF is
 * opened. */
int file_open_within(const char *path, const char *root, struct stat *info, struct error *err);

/* Reads a whole file of at most max_bytes, adding a NUL. The caller frees the result. */
char *file_read_text(const char *path, size_t max_bytes, size_t *size, struct error *err);

/* On failure errno says why. */
bool file_write_all(int fd, const void *bytes, size_t size);

/* Puts bytes under path in one step: a reader, or a power cut, sees the old file or the new. */
bool file_replace(const char *path, const void *bytes, size_t size, mode_t mode, struct error *err);

/* Makes the names in a folder survive a power cut. */
[[nodiscard]] bool file_sync_folder(const char *path, struct error *err);
[[nodiscard]] bool file_sync_folder_of(const char *path, struct error *err);

/* Creates the missing folders above path, for this user alone. */
void file_make_folders_for(const char *path);

/* Writes why this user may not open a device node, and what to do. usual_group is the group that
 * udev normally gives the node. */
void file_explain_denied(const char *path, const char *usual_group, char *out, size_t size);

bool file_is_same(const char *a, const char *b);

/* Whether path exists and is the folder or lies below it, once all links are followed. */
bool file_is_within(const char *path, const char *folder);

/* Like file_is_within(), for two paths that have no links left in them.
 *
 * A version in a board's history may link to files on the SD card instead of copying them. Beside
 * such a version is a link to the SD card's folder, named like the version plus CARD_LINK_ENDING.
 * Each file in that folder counts as lying at the same place in the version. */
#define CARD_LINK_ENDING ".kmspin-card"
bool file_real_path_is_within(const char *real_path, const char *real_folder);

/* Finds a helper beside the running program, as in the build folder, or in ../libexec/kmspin. A
 * helper finds kmspin in the same way. The paths are relative, so an installed tree can be moved.
 * If there is no such helper, out is where it would be installed. */
bool file_find_helper(const char *name, char out[PATH_MAX]);

/* Frees the memory behind part of a mapped file. The part is read in again when it is next used. */
void file_release_pages(const void *start, size_t size);

/* Closes *fd unless it is -1, and sets it to -1. */
void file_close(int *fd);

#define OUTSIDE_CONTENT                                                                            \
    "it lies outside the content folder; copy it in, in place of a link or a path"
