#include "store/source.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "import/names.h"
#include "settings/settings.h"

#define BLOCK_BYTES 4096

static int by_path(const void *one, const void *other) {
    return strcmp(((const struct tree_entry *)one)->path, ((const struct tree_entry *)other)->path);
}

static const struct tree_entry *entry_at(const struct source *source, guint index) {
    return &g_array_index(source->media, struct tree_entry, index);
}

/* "kmspin.conf" wins over "kmspin.conf.txt", which sorts after it. */
static void take_out_settings(struct source *source) {
    for (guint i = source->media->len; i-- > 0;) {
        const struct tree_entry *entry = entry_at(source, i);
        if (entry->is_folder || strchr(entry->path, '/') || !name_is(entry->path, SETTINGS_NAME))
            continue;
        g_free(source->settings);
        source->settings = g_build_filename(source->folder, entry->path, NULL);
        g_array_remove_index(source->media, i);
    }
}

struct source *source_open(const char *folder, struct error *err) {
    g_autoptr(source_handle) source = alloc_zeroed(1, sizeof *source);
    source->folder = g_strdup(folder);
    if (!(source->media = tree_list(folder, err)))
        return NULL;
    g_array_sort(source->media, by_path);
    take_out_settings(source);
    struct fingerprint *print = &source->fingerprint;
    for (guint i = 0; i < source->media->len; i++) {
        const struct tree_entry *entry = entry_at(source, i);
        if (!entry->is_folder)
            print->listing = hash_bytes(hash_text(print->listing + HASH_START, entry->path),
                                        &entry->bytes, sizeof entry->bytes);
    }
    if (source->settings && !(print->settings = digest_path(source->settings, 0, NULL).hash)) {
        error_system(err, EIO, "cannot read %s", source->settings);
        return NULL;
    }
    return g_steal_pointer(&source);
}

void source_close(struct source *source) {
    if (!source)
        return;
    g_clear_pointer(&source->media, g_array_unref);
    g_free(source->settings);
    g_free(source->folder);
    g_free(source);
}

static bool add_bytes_of(const char *path, uint64_t *all, struct error *err) {
    uint64_t hash = digest_path(path, 0, NULL).hash;
    *all = hash_bytes(*all, &hash, sizeof hash);
    return hash || error_system(err, EIO, "cannot read %s", path);
}

bool source_read_all(struct source *source, struct error *err) {
    uint64_t bytes = HASH_START;
    for (guint i = 0; i < source->media->len; i++) {
        g_autofree char *path = g_build_filename(source->folder, entry_at(source, i)->path, NULL);
        if (!entry_at(source, i)->is_folder && !add_bytes_of(path, &bytes, err))
            return false;
    }
    source->fingerprint.bytes = bytes;
    return true;
}

int64_t source_room_needed(const struct source *source) {
    return source->is_delivery
               ? 0
               : tree_bytes(source->media) + (int64_t)source->media->len * BLOCK_BYTES;
}

bool source_copy_settings(const char *settings, const char *to, struct error *err) {
    size_t size;
    g_autofree char *text = file_read_text(settings, SETTINGS_MAX_BYTES, &size, err);
    g_autofree char *path = g_build_filename(to, SETTINGS_NAME, NULL);
    return text && durable_write(path, text, size, 0644, err);
}

bool source_copy(struct source *source, const char *to, const char *settings,
                 copy_progress *progress, void *context, struct error *err) {
    uint64_t bytes = HASH_START;
    bool ok = durable_make_folder(to, err);
    for (guint i = 0; ok && i < source->media->len; i++) {
        const struct tree_entry *entry = entry_at(source, i);
        g_autofree char *from = g_build_filename(source->folder, entry->path, NULL);
        g_autofree char *path = g_build_filename(to, entry->path, NULL);
        if (entry->is_folder)
            ok = durable_make_folder(path, err);
        else if (source->is_delivery)
            ok = link(from, path) == 0 || error_system(err, errno, "cannot save %s", path);
        else
            ok = durable_copy(from, path, entry->bytes, progress, context, err) &&
                 add_bytes_of(path, &bytes, err);
    }
    if (ok && !source->is_delivery)
        source->fingerprint.bytes = bytes;
    return ok && (!settings || source_copy_settings(settings, to, err));
}
