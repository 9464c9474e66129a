/* A virtual file system over the owner's files, in which a zip counts as a folder:
 * "album.zip/2027/a.jpg" is a path like any other. Zips may be nested one level deep, which is how
 * model sites deliver them. ".." never leaves a zip. */
#pragma once

#include <glib.h>

#include "base/error.h"
#include "flat/catalog.h"

enum vfs_kind {
    VFS_NOTHING,
    VFS_FILE, /* including a zip */
    VFS_FOLDER,
};

/* Whether the path leads into a zip. */
bool vfs_is_packed(const char *path);

enum vfs_kind vfs_kind_of(const char *path);

/* The path with all symbolic links followed, or NULL if there is no such file. The caller frees
 * it. */
char *vfs_real_path(const char *path);

/* Like file_is_within(), but the paths may lead into zips. */
bool vfs_is_within(const char *path, const char *folder);

/* Lists the names in a folder or a zip, in any order. A folder's listing stops once it has more
 * than VFS_NAMES_MAX names. */
#define VFS_NAMES_MAX (4 * CATALOG_FILES_MAX)
GPtrArray *vfs_list(const char *path, struct error *err);

/* See archive_stray(). The caller frees it. */
char *vfs_stray_in(const char *zip_path);

/* Whether the path leads into a zip that has names in one of Windows' code pages. A zip does not
 * say which code page it uses, so such a name cannot be matched with a name that a model refers
 * to. */
bool vfs_has_legacy_names(const char *path);
#define LEGACY_ZIP_ADVICE                                                                          \
    "the names in its zip are not in UTF-8; unpack it on the computer that made it, and copy the " \
    "folder, or zip it again with UTF-8 names"

/* Reads a whole file, which must be inside root unless root is empty. Refuses a file of more than
 * max_bytes, and then sets *is_too_large. */
GBytes *vfs_read(const char *path, const char *root, int64_t max_bytes, bool *is_too_large,
                 struct error *err);
/* Like vfs_read(), but reads only the start of a file of any size. */
GBytes *vfs_read_head(const char *path, const char *root, int64_t bytes, struct error *err);

/* A file of any size that is read piece by piece. While a file in a zip is open, no other zip may
 * be used. */
struct vfs_file {
    int fd;
    struct member_reader *packed; /* NULL for a file on the disk */
    int64_t size;
};

bool vfs_open(const char *path, const char *root, struct vfs_file *file, struct error *err);
/* Returns the number of bytes, which is 0 at the end, or -1. */
int64_t vfs_read_at(struct vfs_file *file, int64_t offset, void *bytes, size_t size);
void vfs_close(struct vfs_file *file);
