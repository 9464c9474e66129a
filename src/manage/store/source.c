#include "store/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/typed.h"
#include "content/settings_names.h"
#include "settings/settings_text.h"
#include "store/backup.h"
#include "store/tree.h"

static void clear_file(void *file) {
    g_free(((struct source_file *)file)->path);
}

static struct source *create(const char *path) {
    struct source *source = alloc_zeroed(1, sizeof *source);
    source->path = g_strdup(path);
    source->files = g_array_new(FALSE, TRUE, sizeof(struct source_file));
    g_array_set_clear_func(source->files, clear_file);
    return source;
}

void source_close(struct source *source) {
    if (!source)
        return;
    backup_close(source->backup);
    g_array_unref(source->files);
    if (source->settings.text)
        g_string_free(source->settings.text, TRUE);
    g_free(source->settings.name);
    g_free(source->settings.fault);
    g_free(source->path);
    g_free(source);
}

/* ---- The main settings ---- */

/* Reads up to one byte past the limit, so that the caller can tell that a file is too large. */
static GString *read_text(struct source *source, const struct source_file *file,
                          struct error *err) {
    if (source->backup)
        return backup_read_text(source->backup, file->place, SETTINGS_MAX_BYTES + 1, err);
    g_autofree char *path = g_build_filename(source->path, file->path, NULL);
    g_autoptr(GString) text = g_string_sized_new(0);
    g_string_set_size(text, (size_t)MIN_OF(file->bytes, (int64_t)SETTINGS_MAX_BYTES + 1));
    int fd = file_open_regular(path, &(struct stat){0}, err);
    bool ok = fd >= 0 && read(fd, text->str, text->len) == (ssize_t)text->len;
    file_close(&fd);
    if (!ok)
        error_system(err, EBADMSG, "cannot read %s", path);
    return ok ? g_steal_pointer(&text) : NULL;
}

static void find_fault(struct incoming_settings *settings, const char *name, const GString *text,
                       const char *why) {
    settings->names_dates |= settings_text_names_dates(text->str, text->len);
    if (!settings->fault)
        settings->fault = g_strdup_printf("%s: %s", name, why);
}

static bool take_settings_file(struct source *source, const struct source_file *file,
                               struct error *err) {
    struct incoming_settings *settings = &source->settings;
    g_autoptr(GString) text = read_text(source, file, err);
    if (!text)
        return false;
    bool is_copy = settings->text && g_string_equal(text, settings->text);
    settings->digest += digest_bytes(text->str, text->len);
    if (file->role == ROLE_RIVAL && !is_copy)
        find_fault(settings, file->path, text,
                   "this looks like settings, but is not obeyed; keep only one such file, as plain "
                   "text with the name " SETTINGS_NAME);
    if (file->role == ROLE_RIVAL)
        return true;
    settings->name = g_strdup(file->path);
    if (text->len > SETTINGS_MAX_BYTES)
        find_fault(settings, file->path, text, "it is too large; is this the right file?");
    else if (!typed_plain_text(text->str, text->len))
        find_fault(settings, file->path, text, NOT_PLAIN_TEXT);
    else
        settings->text = g_steal_pointer(&text);
    return true;
}

static bool find_settings(struct source *source, struct error *err) {
    g_autoptr(GPtrArray) names = g_ptr_array_new(), files = g_ptr_array_new();
    bool has_namesake = false;
    for (guint i = 0; i < source->files->len; i++) {
        struct source_file *file = SOURCE_FILE(source, i);
        if (file->role == ROLE_FOLDER || strchr(file->path, '/'))
            continue;
        has_namesake |= settings_name_is_namesake(file->path);
        g_ptr_array_add(names, file->path);
        g_ptr_array_add(files, file);
    }
    int chosen = settings_name_choose((char **)names->pdata, (int)names->len);
    if (chosen >= 0) {
        ((struct source_file *)files->pdata[chosen])->role = ROLE_SETTINGS;
        if (!take_settings_file(source, files->pdata[chosen], err))
            return false;
    }
    for (guint i = 0; i < files->len; i++) {
        struct source_file *file = files->pdata[i];
        if ((int)i == chosen || !settings_name_is_likely(file->path, has_namesake))
            continue;
        file->role = ROLE_RIVAL;
        if (!take_settings_file(source, file, err))
            return false;
    }
    return true;
}

/* ---- Opening ---- */

static int by_path(const void *one, const void *other) {
    return strcmp(((const struct source_file *)one)->path,
                  ((const struct source_file *)other)->path);
}

struct source *source_open_folder(const char *folder, struct error *err) {
    g_autoptr(GArray) entries = tree_list(folder, err);
    if (!entries)
        return NULL;
    g_autoptr(source_handle) source = create(folder);
    for (guint i = 0; i < entries->len; i++) {
        struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        struct source_file file = {g_steal_pointer(&entry->path),
                                   entry->is_folder ? ROLE_FOLDER : ROLE_MEDIA, entry->bytes,
                                   .stamp = entry->stamp};
        g_array_append_val(source->files, file);
    }
    g_array_sort(source->files, by_path);
    return find_settings(source, err) ? g_steal_pointer(&source) : NULL;
}

static struct source *from_zip(const char *zip, struct backup *backup, struct error *err) {
    if (!backup)
        return NULL;
    g_autoptr(source_handle) source = create(zip);
    source->backup = backup;
    const GArray *members = backup_members(source->backup);
    for (guint i = 0; i < members->len; i++) {
        const struct backup_member *member = &g_array_index(members, struct backup_member, i);
        struct source_file file = {g_strdup(member->path),
                                   member->is_folder ? ROLE_FOLDER : ROLE_MEDIA, member->bytes,
                                   .place = member->place};
        g_array_append_val(source->files, file);
    }
    return find_settings(source, err) ? g_steal_pointer(&source) : NULL;
}

struct source *source_open_backup(const char *zip, struct error *err) {
    return from_zip(zip, backup_open(zip, err), err);
}

struct source *source_open_zip(const char *zip, struct error *err) {
    return from_zip(zip, backup_open_any(zip, err), err);
}

/* ---- The media ---- */

guint source_count_media(const struct source *source) {
    guint count = 0;
    for (guint i = 0; i < source->files->len; i++)
        count += SOURCE_FILE(source, i)->role == ROLE_MEDIA &&
                 !name_is_companion(SOURCE_FILE(source, i)->path);
    return count;
}

bool source_copy(struct source *source, struct source_file *file, const char *to,
                 const struct progress_listener *progress, struct error *err) {
    if (source->backup) {
        struct byte_stream stream = {.bytes = file->bytes, .name = file->path};
        if (!backup_seek(source->backup, file->place, &stream, err))
            return false;
        bool ok = durable_save(stream, to, progress, &file->digest, err);
        if (!ok && err->code == EBADMSG)
            text_append(err->text, sizeof err->text,
                        ", as the backup is damaged; download or copy it again");
        return ok;
    }
    g_autofree char *from = g_build_filename(source->path, file->path, NULL);
    return durable_copy(from, to, file->bytes, progress, &file->digest, err);
}

/* The sample is a digest of the file's start, middle and end. */
bool source_sample(const struct source *source, struct source_file *file, struct error *err) {
    g_autofree char *path = g_build_filename(source->path, file->path, NULL);
    int fd = file_open_regular(path, &(struct stat){0}, err);
    if (fd < 0)
        return false;
    posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM); /* or the kernel would read far ahead */
    char bytes[SAMPLE_BYTES];
    int parts = file->bytes > SAMPLE_BYTES ? 3 : 1;
    size_t size = (size_t)MIN_OF(file->bytes, SAMPLE_BYTES), each = size / (size_t)parts;
    bool ok = true;
    for (int i = 0; ok && i < parts; i++)
        ok = pread(fd, bytes + (size_t)i * each, each, (file->bytes - (int64_t)each) * i / 2) ==
             (ssize_t)each;
    file_close(&fd);
    file->sample = ok ? digest_bytes(bytes, size) : 0;
    return ok || error_system(err, EBADMSG, "cannot read %s", path);
}

bool source_glance(struct source *source, struct error *err) {
    uint64_t of_zip = source->backup ? backup_digest(source->backup) : 0;
    for (guint i = 0; i < source->files->len; i++) {
        struct source_file *file = SOURCE_FILE(source, i);
        if (source->backup)
            file->sample = of_zip;
        else if (file->role == ROLE_MEDIA && !file->sample && !source_sample(source, file, err))
            return false;
    }
    return true;
}

bool source_read_all(struct source *source, struct error *err) {
    for (guint i = 0; i < source->files->len; i++) {
        struct source_file *file = SOURCE_FILE(source, i);
        if (file->role != ROLE_FOLDER && !file->digest &&
            !source_copy(source, file, NULL, NULL, err))
            return false;
    }
    return true;
}

/* The fields listing and bytes are stored on the disk, so their formulas must never change. */
struct fingerprint source_fingerprint(const struct source *source) {
    struct fingerprint print = {0, HASH_START, HASH_START, source->settings.digest};
    bool has_all_bytes = true, has_all_samples = true;
    for (guint i = 0; i < source->files->len; i++) {
        const struct source_file *file = SOURCE_FILE(source, i);
        if (file->role != ROLE_MEDIA)
            continue;
        print.listing = hash_bytes(hash_text(print.listing + HASH_START, file->path), &file->bytes,
                                   sizeof file->bytes);
        print.bytes = hash_bytes(print.bytes, &file->digest, sizeof file->digest);
        const uint64_t glance[] = {file->stamp, file->sample};
        print.glance = hash_bytes(print.glance, glance, sizeof glance);
        has_all_bytes &= file->digest != 0;
        has_all_samples &= file->sample != 0;
    }
    print.bytes = has_all_bytes ? print.bytes : 0;
    print.glance = has_all_samples ? print.glance : 0;
    return print;
}
