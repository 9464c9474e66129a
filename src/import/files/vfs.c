#include "files/vfs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "files/archive.h"
#include "files/limits.h"

#define INNER_ZIP_MAX_BYTES (1024 * MEGABYTE)

/* The most recently used zip on disk, and the most recently used zip inside it. A folder is read in
 * order, so keeping one of each open is enough. */
static struct open_zip {
    char path[PATH_MAX];
    struct archive *archive;
} outer, inner;

struct place {
    const struct open_zip *zip;
    char path[PATH_MAX]; /* within the zip */
};

static bool open_outer(const char *path, struct error *err) {
    if (outer.archive && strcmp(outer.path, path) == 0)
        return true;
    g_clear_pointer(&inner.archive, archive_close);
    g_clear_pointer(&outer.archive, archive_close);
    struct stat info;
    int fd = file_open_regular(path, &info, err);
    outer.archive = fd < 0 ? NULL : archive_open_file(fd, info.st_size, err);
    text_format(outer.path, sizeof outer.path, "%s", path);
    return outer.archive;
}

static bool refuse_size(int64_t max_bytes, struct error *err) {
    return error_set(err, "the file is over the limit of %d MB; save a smaller copy",
                     (int)(max_bytes / MEGABYTE));
}

/* If place names a member that is itself a zip, moves place to the top of that zip. */
static bool enter(struct place *place, struct error *err) {
    const struct member *member = archive_find(place->zip->archive, place->path);
    if (!member || !path_is_zip(place->path))
        return true;
    if (place->zip == &inner)
        return error_set(err, "zips may be nested only one level deep; unpack it on a computer");
    if (member->bytes > INNER_ZIP_MAX_BYTES)
        return refuse_size(INNER_ZIP_MAX_BYTES, err);
    if (!inner.archive || strcmp(inner.path, place->path) != 0) {
        g_clear_pointer(&inner.archive, archive_close);
        g_autoptr(GBytes) bytes = archive_unpack(outer.archive, member, member->bytes, err);
        inner.archive = bytes ? archive_open_bytes(bytes, member->packed_bytes, err) : NULL;
        text_format(inner.path, sizeof inner.path, "%s", place->path);
    }
    *place = (struct place){.zip = &inner};
    return inner.archive;
}

static bool step(struct place *place, const char *name, struct error *err) {
    char *slash = strrchr(place->path, '/');
    if (strcmp(name, "..") == 0 && !place->path[0])
        return error_set(err, "it lies outside its zip; add the file to the zip");
    if (strcmp(name, "..") == 0)
        *(slash ? slash : place->path) = '\0';
    else if (name[0] && strcmp(name, ".") != 0)
        text_append(place->path, sizeof place->path, "%s%s", place->path[0] ? "/" : "", name);
    return true;
}

/* Resolves the path of a zip, or a path into a zip. The member need not exist. */
static bool find(const char *path, struct place *place, struct error *err) {
    char on_disk[PATH_MAX];
    path_on_disk(path, on_disk);
    *place = (struct place){.zip = &outer};
    g_auto(GStrv) names = g_strsplit(path + strlen(on_disk), "/", -1);
    bool ok = open_outer(on_disk, err);
    for (char **name = names; ok && *name; name++)
        ok = enter(place, err) && step(place, *name, err);
    return ok;
}

bool vfs_is_packed(const char *path) {
    char on_disk[PATH_MAX];
    return path_on_disk(path, on_disk) && path_is_zip(on_disk);
}

static enum vfs_kind kind_at(const struct place *place) {
    return archive_find(place->zip->archive, place->path)   ? VFS_FILE
           : archive_list(place->zip->archive, place->path) ? VFS_FOLDER
                                                            : VFS_NOTHING;
}

enum vfs_kind vfs_kind_of(const char *path) {
    struct error ignored;
    struct place place;
    struct stat info;
    if (vfs_is_packed(path))
        return find(path, &place, &ignored) ? kind_at(&place) : VFS_NOTHING;
    return stat(path, &info) != 0 ? VFS_NOTHING : S_ISDIR(info.st_mode) ? VFS_FOLDER : VFS_FILE;
}

char *vfs_real_path(const char *path) {
    char real[PATH_MAX];
    struct error ignored;
    struct place place;
    if (!vfs_is_packed(path))
        return realpath(path, real) ? g_strdup(real) : NULL;
    if (!find(path, &place, &ignored) || kind_at(&place) == VFS_NOTHING ||
        !realpath(outer.path, real))
        return NULL;
    return g_build_filename(real, place.zip == &inner ? inner.path : "", place.path, NULL);
}

bool vfs_is_within(const char *path, const char *folder) {
    g_autofree char *own = vfs_real_path(path), *around = vfs_real_path(folder);
    return own && around && file_real_path_is_within(own, around);
}

static GPtrArray *list_packed(const char *path, struct error *err) {
    struct place place;
    if (!find(path, &place, err) || !enter(&place, err))
        return NULL;
    const GPtrArray *names = archive_list(place.zip->archive, place.path);
    if (!names) {
        error_system(err, ENOENT, "cannot open it");
        return NULL;
    }
    GPtrArray *copy = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(copy, g_strdup(names->pdata[i]));
    return copy;
}

GPtrArray *vfs_list(const char *path, struct error *err) {
    if (vfs_is_packed(path) || (path_is_zip(path) && vfs_kind_of(path) == VFS_FILE))
        return list_packed(path, err);
    DIR *folder = opendir(path);
    if (!folder) {
        error_system(err, errno, "cannot open it");
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; names->len <= VFS_NAMES_MAX && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(folder);
    return names;
}

char *vfs_stray_in(const char *zip_path) {
    struct error ignored;
    struct place place;
    return find(zip_path, &place, &ignored) && enter(&place, &ignored)
               ? g_strdup(archive_stray(place.zip->archive))
               : NULL;
}

bool vfs_has_legacy_names(const char *path) {
    struct place place;
    return vfs_is_packed(path) && find(path, &place, &(struct error){0}) &&
           archive_has_legacy_names(place.zip->archive);
}

struct reading {
    int64_t max_bytes;
    bool is_head, is_too_large;
};

static bool allow_size(struct reading *reading, int64_t size, struct error *err) {
    reading->is_too_large = size > reading->max_bytes && !reading->is_head;
    if (size == 0)
        return error_set(err, EMPTY_FILE);
    return !reading->is_too_large || refuse_size(reading->max_bytes, err);
}

static const struct member *find_member(const char *path, struct place *place, struct error *err) {
    if (!find(path, place, err))
        return NULL;
    const struct member *member = archive_find(place->zip->archive, place->path);
    if (!member)
        error_set(err, "its zip holds no such file; check the name");
    return member;
}

static GBytes *read_packed(const char *path, struct reading *reading, struct error *err) {
    struct place place;
    const struct member *member = find_member(path, &place, err);
    return member && allow_size(reading, member->bytes, err)
               ? archive_unpack(place.zip->archive, member, reading->max_bytes, err)
               : NULL;
}

static GBytes *read_on_disk(int fd, int64_t size, struct reading *reading, struct error *err) {
    if (!allow_size(reading, size, err))
        return NULL;
    if (reading->is_head) {
        size_t wanted = (size_t)MIN_OF(size, reading->max_bytes);
        g_autofree char *head = g_malloc(wanted);
        ssize_t got = read(fd, head, wanted);
        if (got <= 0)
            error_temporary(err, "cannot read it at the moment");
        return got > 0 ? g_bytes_new_take(g_steal_pointer(&head), (size_t)got) : NULL;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) map = g_mapped_file_new_from_fd(fd, FALSE, &failure);
    if (!map)
        error_temporary(err, "%s", failure->message);
    return map ? g_mapped_file_get_bytes(map) : NULL;
}

static GBytes *read_any(const char *path, const char *root, struct reading *reading,
                        struct error *err) {
    struct stat info;
    int fd = file_open_within(path, root, &info, err);
    GBytes *bytes = fd < 0                ? NULL
                    : vfs_is_packed(path) ? read_packed(path, reading, err)
                                          : read_on_disk(fd, info.st_size, reading, err);
    file_close(&fd);
    return bytes;
}

GBytes *vfs_read(const char *path, const char *root, int64_t max_bytes, bool *is_too_large,
                 struct error *err) {
    struct reading reading = {.max_bytes = max_bytes};
    GBytes *bytes = read_any(path, root, &reading, err);
    *is_too_large = reading.is_too_large;
    return bytes;
}

GBytes *vfs_read_head(const char *path, const char *root, int64_t bytes, struct error *err) {
    return read_any(path, root, &(struct reading){bytes, .is_head = true}, err);
}

bool vfs_open(const char *path, const char *root, struct vfs_file *file, struct error *err) {
    struct stat info;
    *file = (struct vfs_file){.fd = file_open_within(path, root, &info, err)};
    if (file->fd < 0)
        return false;
    file->size = info.st_size;
    if (vfs_is_packed(path)) {
        struct place place;
        const struct member *member = find_member(path, &place, err);
        if (!member)
            return false;
        file->packed = archive_start_reading(place.zip->archive, member);
        file->size = member->bytes;
    }
    return file->size > 0 || error_set(err, EMPTY_FILE);
}

int64_t vfs_read_at(struct vfs_file *file, int64_t offset, void *bytes, size_t size) {
    if (offset >= file->size)
        return 0;
    return file->packed ? archive_read_at(file->packed, offset, bytes, size)
                        : pread(file->fd, bytes, size, offset);
}

void vfs_close(struct vfs_file *file) {
    g_clear_pointer(&file->packed, archive_stop_reading);
    file_close(&file->fd);
}
