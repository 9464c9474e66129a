#include "remote/listing.h"

#include <string.h>

#include "base/digest.h"
#include "base/path.h"
#include "content/names.h"
#include "remote/content.h"
#include "remote/lock.h"

const char *listing_inner(const struct listing *listing, const char *path) {
    if (!g_str_has_prefix(path, listing->top))
        return path;
    const char *inner = path + strlen(listing->top);
    return inner + strspn(inner, "/");
}

static struct listed_file *find_exactly(const struct listing *listing, const char *path) {
    return g_hash_table_lookup(listing->by_path, listing_inner(listing, path));
}

struct listed_file *listing_find(const struct listing *listing, const char *top, const char *path) {
    if (!g_str_has_prefix(path, top))
        return NULL;
    g_autofree char *inner = g_strdup(path + strlen(top) + strspn(path + strlen(top), "/"));
    struct listed_file *file;
    while (!(file = g_hash_table_lookup(listing->by_path, inner)) && strchr(inner, '/'))
        *strrchr(inner, '/') = '\0';
    return file && !file->entry->is_folder ? file : NULL;
}

static void note_use(struct listing *listing, const char *path, const char *kind,
                     const char *caption) {
    struct listed_file *file = path ? listing_find(listing, listing->top, path) : NULL;
    bool takes_turn = strcmp(kind, "picture") == 0 || strcmp(kind, "model") == 0;
    if (file && takes_turn)
        file->page_count++;
    if (!file || (file->sample && (!path_is_model(file->sample) || path_is_model(path))))
        return;
    bool is_container =
        path_is_zip(file->entry->path) || (takes_turn && path_is_pdf(file->entry->path));
    if (!is_container)
        file->kind = kind;
    if (!path_is_zip(file->entry->path))
        file->caption = caption;
    if (!is_container || !path_is_font(path))
        file->sample = path;
}

static void note_problems(struct listing *listing, const struct problems *problems) {
    for (int i = 0; i < problems->count; i++) {
        struct listed_file *file = listing_find(listing, listing->top, problems->all[i].about.path);
        if (file && !file->problem)
            file->problem = &problems->all[i];
    }
}

static void note_catalog(struct listing *listing) {
    const struct catalog *catalog = &listing->inspection->catalog;
    for (int i = 0; i < catalog->picture_count; i++) {
        const struct catalog_picture *picture = &catalog->pictures[i];
        if (!picture->is_broken || name_is_picture(picture->path) || name_is_video(picture->path))
            note_use(listing, picture->path, "picture", picture->caption);
        struct listed_file *own = find_exactly(listing, picture->path);
        if (own)
            own->clip_ns = picture->clip_ns;
    }
    for (int i = 0; i < catalog->item_count; i++)
        note_use(listing, catalog->items[i].model, "model", catalog->items[i].model_caption);
    for (int i = 0; i < catalog->folder_count; i++) {
        const struct catalog_folder *folder = &catalog->folders[i];
        note_use(listing, folder->backdrop, "backdrop", NULL);
        note_use(listing, folder->logo, "logo", NULL);
        note_use(listing, folder->font, "font", NULL);
        struct listed_file *zip = listing_find(listing, listing->top, folder->path);
        if (zip && !zip->caption)
            zip->caption = folder->caption;
        struct listed_file *own = find_exactly(listing, folder->path);
        if (own && own->entry->is_folder) {
            own->is_withheld = folder->is_withheld;
            own->caption = folder->caption;
            own->folder = i;
        }
    }
    for (int i = 0; i < catalog->sidecar_count; i++) {
        struct listed_file *file = find_exactly(listing, catalog->sidecars[i].path);
        if (file && catalog->sidecars[i].why)
            file->note = catalog->sidecars[i].why;
        if (file && catalog->sidecars[i].owner)
            file->owner = catalog->sidecars[i].owner;
    }
    note_problems(listing, &listing->inspection->notes);
    note_problems(listing, &catalog->settings_problems);
}

static const char *kind_by_name(const char *path) {
    return path_is_zip(path)    ? "zip"
           : path_is_pdf(path)  ? "pdf"
           : name_is_text(path) ? "text"
                                : "other";
}

static void fill(struct listing *listing) {
    const char *settings = listing->settings;
    struct error err;
    if (listing->entries->len &&
        !(listing->inspection = inspect_folder(listing->top, settings ? settings : "", &err)))
        problems_add(&listing->failure, ABOUT(PROBLEM_TEMPORARY, ""), "%s", err.text);
    listing->files = g_new0(struct listed_file, listing->entries->len + 1);
    listing->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    static const struct tree_entry root = {.path = "", .is_folder = true};
    listing->root = (struct listed_file){&root, .folder = -1};
    g_hash_table_insert(listing->by_path, root.path, &listing->root);
    for (guint i = 0; i < listing->entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(listing->entries, struct tree_entry, i);
        listing->files[i] = (struct listed_file){entry, kind_by_name(entry->path),
                                                 .problem = listing->failure.all, .folder = -1};
        g_hash_table_insert(listing->by_path, entry->path, &listing->files[i]);
    }
    if (listing->inspection)
        note_catalog(listing);
}

static void clear(void *memory) {
    struct listing *listing = memory;
    g_clear_pointer(&listing->by_path, g_hash_table_unref);
    g_clear_pointer(&listing->entries, g_array_unref);
    asset_destroy(listing->inspection);
    problems_clear(&listing->failure);
    g_free(listing->files);
    g_free(listing->settings);
    g_free(listing->top);
}

void listing_release(struct listing *listing) {
    if (listing)
        g_atomic_rc_box_release_full(listing, clear);
}

struct listing *listing_take(struct remote *remote, struct error *err) {
    LOCK_UNTIL_RETURN(&remote->listing_lock);
    g_autoptr(listing_handle) listing = g_atomic_rc_box_new0(struct listing);
    listing->top = content_folder(remote);
    if (!(listing->entries = tree_list(listing->top, err)))
        return NULL;
    listing->settings = content_settings(remote, "");
    listing->settings_hash = listing->settings ? digest_path(listing->settings, 0, NULL).hash : 0;
    listing->version = hash_text(listing->settings_hash, listing->top);
    for (guint i = 0; i < listing->entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(listing->entries, struct tree_entry, i);
        uint64_t version = entry->is_folder ? 0 : entry->version;
        listing->version =
            hash_bytes(hash_text(listing->version, entry->path), &version, sizeof version);
        if (!name_is_text(entry->path))
            listing->media_version = hash_bytes(hash_text(listing->media_version, entry->path),
                                                &version, sizeof version);
    }
    const struct listing *last = remote->last_listing;
    if (!last || last->version != listing->version || !last->inspection ||
        last->inspection->file.is_incomplete) {
        fill(listing);
        listing_release(remote->last_listing);
        remote->last_listing = g_steal_pointer(&listing);
    }
    return g_atomic_rc_box_acquire(remote->last_listing);
}

struct listing *listing_recall(struct remote *remote, const char *path, struct error *err) {
    g_autofree char *top = content_folder(remote), *whole = g_build_filename(top, path, NULL);
    g_mutex_lock(&remote->listing_lock);
    struct listing *last = remote->last_listing;
    const struct listed_file *file = last ? g_hash_table_lookup(last->by_path, path) : NULL;
    struct stat info;
    bool is_fresh =
        file && stat(whole, &info) == 0 && tree_version_of(&info) == file->entry->version;
    last = is_fresh ? g_atomic_rc_box_acquire(last) : NULL;
    g_mutex_unlock(&remote->listing_lock);
    return last ? last : listing_take(remote, err);
}

void listing_describe_caption(const struct listed_file *file, json_object *row) {
    if (!file->caption)
        return;
    /* json_set_text() would lose its line breaks. */
    json_object_object_add(row, "caption", json_object_new_string(file->caption));
    g_autofree char *revision = revision_of(file->caption);
    json_set_text(row, "caption_revision", revision);
}
