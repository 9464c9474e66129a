#include "store/backup.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/zip_end.h"
#include "content/names.h"
#include "flat/catalog.h"
#include "store/tree.h"

#define BLOCK_BYTES 65536
#define MEMBERS_MAX (2 * CATALOG_FILES_MAX)
#define FILE_MAX_BYTES (INT64_C(1) << 40) /* so that the sum of the sizes cannot overflow */

struct backup {
    char *path;
    GArray *members;
    int main_settings;
    char *top; /* the folder that stands for kmspin, or ""; NULL if the zip must be a backup */
    int64_t directory_start;
    struct archive *zip;
    int place; /* the index in the zip of the header that was read last */
};

static bool refuse(struct error *err, const char *why) {
    error_set(err, "%s", why);
    err->code = EBADMSG;
    return false;
}

static bool refuse_damaged(struct error *err) {
    return refuse(err,
                  "the backup is cut short or damaged, or is not a zip; download or copy it again");
}

static bool refuse_count(struct error *err) {
    return refuse(err, "the backup is over the limit of " G_STRINGIFY(CATALOG_FILES_MAX) " files");
}

static bool rewind_zip(struct backup *backup, struct error *err) {
    g_clear_pointer(&backup->zip, archive_read_free);
    backup->zip = archive_read_new();
    backup->place = -1;
    /* Only libarchive's seekable reader uses the zip's directory, and so refuses a zip whose end is
     * missing. */
    archive_read_support_format_zip_seekable(backup->zip);
    return archive_read_open_filename(backup->zip, backup->path, BLOCK_BYTES) == ARCHIVE_OK ||
           refuse_damaged(err);
}

static void clear_member(void *member) {
    g_free(((struct backup_member *)member)->path);
}

struct listing {
    struct backup *backup;
    GHashTable *paths;
    bool has_top;
};

static bool is_left_out(char **names, guint count, bool is_folder) {
    for (guint i = 0; i < count; i++)
        if (tree_leaves_out(names[i], is_folder || i + 1 < count))
            return true;
    return false;
}

/* A zip need not list its folders. */
static void add_with_folders(struct listing *listing, char **names, guint count,
                             struct backup_member member) {
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint i = 1; i < count; i++) {
        g_string_append_printf(path, "%s%s", i > 1 ? "/" : "", names[i]);
        struct backup_member own =
            i + 1 < count ? (struct backup_member){.is_folder = true} : member;
        if (!g_hash_table_add(listing->paths, g_strdup(path->str)) && own.is_folder)
            continue;
        own.path = g_strdup(path->str);
        g_array_append_val(listing->backup->members, own);
    }
}

/* Sets the top of a zip that need not be a backup. Litter, such as a Mac's __MACOSX, does not
 * count. */
static bool look_for_top(struct backup *backup, struct error *err) {
    struct archive_entry *entry;
    for (int i = 0; i <= 2 * MEMBERS_MAX; i++) {
        int status = archive_read_next_header(backup->zip, &entry);
        const char *name =
            status == ARCHIVE_EOF || status < ARCHIVE_WARN ? NULL : archive_entry_pathname(entry);
        if (!name)
            break;
        g_autofree char *first = g_strndup(name, strcspn(name, "/"));
        bool is_folder = strchr(name, '/'),
             is_named = is_folder && g_ascii_strcasecmp(first, SHOW_FOLDER_NAME) == 0;
        bool leads_out = !first[0] || strcmp(first, "..") == 0;
        if (!leads_out && tree_leaves_out(first, is_folder))
            continue;
        bool is_only = is_folder && !leads_out && (!backup->top || strcmp(backup->top, first) == 0);
        g_free(backup->top);
        backup->top = g_strdup(is_named || is_only ? first : "");
        if (is_named)
            break;
    }
    return rewind_zip(backup, err);
}

/* The member's name as a backup would have it, or NULL if it lies outside the zip's top. */
static char *name_in_backup(const struct backup *backup, const char *name) {
    g_autofree char *whole = g_strndup(name, strlen(name) - g_str_has_suffix(name, "/"));
    if (!backup->top)
        return g_steal_pointer(&whole);
    if (!backup->top[0])
        return g_strconcat(SHOW_FOLDER_NAME "/", whole, NULL);
    return path_is_within(whole, backup->top)
               ? g_strconcat(SHOW_FOLDER_NAME, whole + strlen(backup->top), NULL)
               : NULL;
}

static bool add_member(struct listing *listing, struct archive_entry *entry, struct error *err) {
    const char *name = archive_entry_pathname(entry);
    if (!name)
        return refuse_damaged(err);
    if (archive_entry_is_encrypted(entry))
        return refuse(err, "the backup is locked with a password; unpack it on a computer");
    if (strcmp(name, BACKUP_MAIN_SETTINGS) == 0) {
        listing->backup->main_settings = listing->backup->place;
        return true;
    }
    g_autofree char *whole = name_in_backup(listing->backup, name);
    if (!whole)
        return true;
    g_auto(GStrv) names = g_strsplit(whole, "/", -1);
    guint count = g_strv_length(names);
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    int64_t bytes = is_folder ? 0 : archive_entry_size(entry);
    if (count == 0 || g_strv_contains((const char **)names, "") ||
        g_strv_contains((const char **)names, ".."))
        return refuse(err, "this zip is not a backup, as it has a path that leads out of it");
    if (is_left_out(names, count, is_folder) || archive_entry_filetype(entry) == AE_IFLNK)
        return true;
    if (g_ascii_strcasecmp(names[0], SHOW_FOLDER_NAME) != 0 || (count == 1 && !is_folder))
        return refuse(err,
                      "this zip is not a backup, as it has files outside a folder named kmspin; "
                      "use the zip from Download everything");
    if (count - !is_folder > CATALOG_DEPTH_MAX + 1 || bytes < 0 || bytes > FILE_MAX_BYTES)
        return refuse(err,
                      "the backup has a file that is too large, or lies too many folders deep");
    listing->has_top = true;
    add_with_folders(listing, names, count,
                     (struct backup_member){NULL, bytes, is_folder, listing->backup->place});
    return true;
}

static bool list_members(struct backup *backup, struct error *err) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct listing listing = {backup, paths, false};
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(backup->zip, &entry)) != ARCHIVE_EOF;) {
        backup->place++;
        if (status < ARCHIVE_WARN)
            return refuse_damaged(err);
        if (!add_member(&listing, entry, err))
            return false;
        if (backup->members->len > MEMBERS_MAX || backup->place > 2 * MEMBERS_MAX)
            return refuse_count(err);
    }
    backup->place = G_MAXINT;
    return listing.has_top ||
           refuse(err,
                  "this zip is not a backup, as it has no folder named kmspin; use the zip from "
                  "Download everything");
}

static bool measure_directory(struct backup *backup, struct error *err) {
    struct stat info;
    struct zip_directory directory;
    int fd = file_open_regular(backup->path, &info, err);
    bool is_zip = fd >= 0 && zip_read_directory(fd, info.st_size, &directory);
    file_close(&fd);
    if (!is_zip)
        return refuse_damaged(err);
    if (directory.bytes > ZIP_DIRECTORY_MAX_BYTES)
        return refuse_count(err);
    backup->directory_start = MAX_OF(directory.end - (int64_t)directory.bytes, 0);
    return true;
}

static struct backup *open_zip(const char *path, bool takes_any, struct error *err) {
    struct backup *backup = g_new(struct backup, 1);
    *backup =
        (struct backup){g_strdup(path), g_array_new(FALSE, FALSE, sizeof(struct backup_member)),
                        .main_settings = -1};
    g_array_set_clear_func(backup->members, clear_member);
    if (!measure_directory(backup, err) || !rewind_zip(backup, err) ||
        (takes_any && !look_for_top(backup, err)) || !list_members(backup, err))
        g_clear_pointer(&backup, backup_close);
    return backup;
}

struct backup *backup_open(const char *path, struct error *err) {
    return open_zip(path, false, err);
}

struct backup *backup_open_any(const char *path, struct error *err) {
    return open_zip(path, true, err);
}

void backup_close(struct backup *backup) {
    if (!backup)
        return;
    g_clear_pointer(&backup->zip, archive_read_free);
    g_array_unref(backup->members);
    g_free(backup->top);
    g_free(backup->path);
    g_free(backup);
}

const GArray *backup_members(const struct backup *backup) {
    return backup->members;
}

int backup_main_settings(const struct backup *backup) {
    return backup->main_settings;
}

/* libarchive also returns a negative value for a wrong checksum. */
static ssize_t read_member(void *zip, void *out, size_t size) {
    return archive_read_data(zip, out, size);
}

bool backup_seek(struct backup *backup, int place, struct byte_stream *stream, struct error *err) {
    if (place <= backup->place && !rewind_zip(backup, err))
        return false;
    for (struct archive_entry *entry; backup->place < place; backup->place++) {
        int status = archive_read_next_header(backup->zip, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return refuse_damaged(err);
    }
    stream->read = read_member;
    stream->context = backup->zip;
    return true;
}

GString *backup_read_text(struct backup *backup, int place, size_t max_bytes, struct error *err) {
    struct byte_stream stream;
    if (!backup_seek(backup, place, &stream, err))
        return NULL;
    g_autofree char *bytes = g_malloc(max_bytes);
    size_t size = 0;
    ssize_t got = 0;
    while (size < max_bytes &&
           (got = stream.read(stream.context, bytes + size, max_bytes - size)) > 0)
        size += (size_t)got;
    if (got < 0)
        refuse_damaged(err);
    return got < 0 ? NULL : g_string_new_len(bytes, (gssize)size);
}

uint64_t backup_digest(const struct backup *backup) {
    return digest_path(backup->path, backup->directory_start, NULL).hash;
}
