/* The owner's files, where a zip counts as a folder: "album.zip/2027/a.jpg" is a path like any
 * other. So is one into a zip in that zip, as model sites deliver them. ".." never leaves a zip. */
#pragma once

#include <glib.h>

#include "base/error.h"
#include "flat/catalog.h"

enum vfs_kind {
    VFS_NOTHING,
    VFS_FILE, /* a zip too */
    VFS_FOLDER,
};

/* Whether it leads into a zip. */
bool vfs_is_packed(const char *path);

enum vfs_kind vfs_kind_of(const char *path);

/* With all links followed, or NULL if there is no such file. The caller frees it. */
char *vfs_real_path(const char *path);

/* As file_is_within(). */
bool vfs_is_within(const char *path, const char *folder);

/* The names in a folder or a zip, in any order. It stops once it has more than VFS_NAMES_MAX. */
#define VFS_NAMES_MAX (4 * CATALOG_FILES_MAX)
GPtrArray *vfs_list(const char *path, struct error *err);

/* See archive_stray(). The caller frees it. */
char *vfs_stray_in(const char *zip_path);

/* Whether the path leads into a zip that has names in one of Windows' code pages. A zip does not
 * say which, so such a name cannot be matched with one that is written in a file. */
bool vfs_has_legacy_names(const char *path);
#define LEGACY_ZIP_ADVICE                                                                          \
    "the names in its zip are not in UTF-8; unpack it on the computer that made it, and copy the " \
    "folder, or zip it again with UTF-8 names"

/* These read nothing outside root, unless that is empty. The first refuses a file of more than
 * max_bytes, and tells that by *is_too_large; the second gives only so much of it. */
GBytes *vfs_read(const char *path, const char *root, int64_t max_bytes, bool *is_too_large,
                 struct error *err);
GBytes *vfs_read_head(const char *path, const char *root, int64_t bytes, struct error *err);
