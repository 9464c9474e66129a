#include "store/room.h"

#include <glib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#define RESERVE_BYTES (INT64_C(32) << 20)

struct count {
    dev_t device;
    GHashTable *links_seen; /* by inode: deliveries share files, and only the last link frees one */
    int64_t bytes;
};

static void add(struct count *count, const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0 || info.st_dev != count->device)
        return;
    g_autoptr(GDir) listing = S_ISDIR(info.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        add(count, inner);
    }
    if (!S_ISREG(info.st_mode))
        return;
    char *inode = g_strdup_printf("%jx", (uintmax_t)info.st_ino);
    guint seen = GPOINTER_TO_UINT(g_hash_table_lookup(count->links_seen, inode)) + 1;
    g_hash_table_insert(count->links_seen, inode, GUINT_TO_POINTER(seen));
    count->bytes += seen == info.st_nlink ? info.st_size : 0;
}

int64_t room_without(const char *disk, const char *const *folders) {
    struct statvfs space = {0};
    struct stat info = {0};
    statvfs(disk, &space);
    stat(disk, &info);
    g_autoptr(GHashTable) links_seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct count count = {info.st_dev, links_seen,
                          (int64_t)space.f_bavail * (int64_t)space.f_frsize};
    for (; *folders; folders++)
        add(&count, *folders);
    return MAX_OF(count.bytes - RESERVE_BYTES, 0);
}

int64_t room_free_bytes(const char *disk) {
    return room_without(disk, (const char *const[]){NULL});
}
