/* All the content as one zip, made while it is sent. It holds a kmspin folder, as an SD card does.
 *
 * Every file is opened under the history's lock before the first byte goes. So the zip is one
 * version, whatever is delivered, replaced or removed meanwhile, and it needs no space on the disk.
 */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "content/settings_names.h"
#include "remote/handlers/handlers.h"
#include "store/backup.h"
#include "store/opening.h"
#include "store/tree.h"

#define STEP_BYTES 65536

struct member {
    char *name;
    char *path; /* NULL for a folder, or for an empty file that means "no settings" */
    int fd;     /* -1 if descriptors ran short; the file is then opened when it is reached */
    struct stat info;
};

struct export {
    struct archive *zip;
    GArray *members;
    guint next;
    struct member *open; /* the member that is being added, or NULL */
    GByteArray *pending; /* what the zip has written, and the client has yet to get */
    bool is_complete;
};

static la_ssize_t take_output(struct archive *, void *context, const void *bytes, size_t size) {
    g_byte_array_append(((struct export *)context)->pending, bytes, (guint)size);
    return (la_ssize_t)size;
}

static bool is_unchanged(const struct member *member) {
    struct stat now;
    const struct stat *then = &member->info;
    return fstat(member->fd, &now) == 0 && now.st_ino == then->st_ino &&
           now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

static bool begin_member(struct export *export) {
    struct member *member = &g_array_index(export->members, struct member, export->next++);
    if (member->path && member->fd < 0)
        member->fd = file_open_regular(member->path, &(struct stat){0}, &(struct error){0});
    export->open = member->path ? member : NULL;
    /* With no time: the board may have had no clock, and time_t differs among 32-bit systems. */
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, member->name);
    archive_entry_set_mode(entry,
                           g_str_has_suffix(member->name, "/") ? AE_IFDIR | 0755 : AE_IFREG | 0644);
    archive_entry_set_size(entry, member->info.st_size);
    bool ok = archive_write_header(export->zip, entry) >= ARCHIVE_WARN;
    archive_entry_free(entry);
    return ok;
}

static bool go_on(struct export *export) {
    if (!export->open && export->next < export->members->len)
        return begin_member(export);
    if (!export->open) {
        export->is_complete = true;
        return archive_write_close(export->zip) == ARCHIVE_OK;
    }
    char step[STEP_BYTES];
    ssize_t got = read(export->open->fd, step, sizeof step);
    if (got != 0)
        return got > 0 && archive_write_data(export->zip, step, (size_t)got) == got;
    bool ok = is_unchanged(export->open);
    file_close(&export->open->fd);
    export->open = NULL;
    return ok;
}

/* If another program writes into a file meanwhile, the download fails, so that a backup is never
 * silently wrong. */
static ssize_t send_more(void *context, uint64_t, char *out, size_t capacity) {
    struct export *export = context;
    while (export->pending->len == 0 && !export->is_complete)
        if (!go_on(export))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    guint size = (guint)MIN_OF(capacity, export->pending->len);
    if (size == 0)
        return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(out, export->pending->data, size);
    g_byte_array_remove_range(export->pending, 0, size);
    return size;
}

static void end(void *context) {
    struct export *export = context;
    archive_write_fail(export->zip); /* or it would pad the unfinished file */
    archive_write_free(export->zip);
    g_array_unref(export->members);
    g_byte_array_unref(export->pending);
    g_free(export);
}

static void clear_member(void *memory) {
    struct member *member = memory;
    file_close(&member->fd);
    g_free(member->name);
    g_free(member->path);
}

/* Half of the descriptors stay free for everything else. */
static bool add(GArray *members, const char *name, const char *path, struct error *err) {
    struct member member = {g_strdup(name), g_strdup(path), .fd = -1};
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    bool ok = !path || (member.fd = file_open_regular(path, &member.info, err)) >= 0;
    if (member.fd >= 0 && (rlim_t)member.fd > limit.rlim_cur / 2)
        file_close(&member.fd);
    g_array_append_val(members, member);
    return ok;
}

/* A zip needs no entry for a folder, unless the folder is empty. */
static bool add_content(GArray *members, const struct store *store, const char *top,
                        struct error *err) {
    g_autoptr(GArray) entries = tree_list(top, err);
    bool ok = entries;
    for (guint i = 0; ok && i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        g_autofree char *path = g_build_filename(top, entry->path, NULL),
                        *name = g_strconcat(SHOW_FOLDER_NAME "/", entry->path,
                                            entry->is_folder ? "/" : "", NULL);
        bool is_empty = i + 1 == entries->len || !path_is_within(entry[1].path, entry->path);
        if (entry->is_folder && is_empty)
            ok = add(members, name, NULL, err);
        else if (!entry->is_folder && !file_is_same(path, store->setup))
            ok = add(members, name, path, err);
    }
    return ok;
}

static bool add_main_settings(GArray *members, const char *settings, const char *top,
                              struct error *err) {
    char own[PATH_MAX];
    bool has_own = settings_name_find(top, own);
    const char *path = g_file_test(settings, G_FILE_TEST_EXISTS) ? settings : NULL;
    if (has_own)
        return add(members, BACKUP_MAIN_SETTINGS, path, err);
    return !path || add(members, SHOW_FOLDER_NAME "/" SETTINGS_NAME, path, err);
}

/* A backup is made even if the history cannot be opened. */
static GArray *take_snapshot(const struct store *store, struct error *err) {
    bool has_history = store->is_in_place || history_linked_version(store);
    struct history *history = has_history ? history_open(store, err) : NULL;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct member));
    g_array_set_clear_func(members, clear_member);
    g_autofree char *top = history_content(store);
    bool ok = add_content(members, store, top, err) &&
              (members->len > 0 || add(members, SHOW_FOLDER_NAME "/", NULL, err)) &&
              (!store->settings || add_main_settings(members, store->settings, top, err));
    history_close(history);
    return ok ? g_steal_pointer(&members) : NULL;
}

void export_get(struct request *request) {
    struct error err;
    GArray *members = take_snapshot(&request->remote->store, &err);
    if (!members) {
        reply_failure(request, &err);
        return;
    }
    struct export *export = g_new(struct export, 1);
    *export = (struct export){archive_write_new(), members, .pending = g_byte_array_new()};
    archive_write_set_format_zip(export->zip);
    archive_write_set_options(export->zip, "zip:compression=store,zip:hdrcharset=UTF-8");
    archive_write_set_bytes_per_block(export->zip, 0);
    archive_write_open(export->zip, export, NULL, take_output, NULL);
    reply_with(
        request, MHD_HTTP_OK, "application/zip",
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STEP_BYTES, send_more, export, end));
    MHD_add_response_header(request->response, "Content-Disposition",
                            "attachment; filename=kmspin.zip");
}
