#include "show/playlist.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"

#define NO_FOLDER (-1)

struct playlist {
    struct item_settings settings; /* from the main file and the command line */
    struct content content;
    struct catalog catalog; /* a view; empty unless the content is a folder */
    int count;
    bool *is_picture_left_out, *is_item_left_out;
    int64_t *folder_durations_ns; /* 0 until asked for */
};

static uint64_t hash_of(const char *path) {
    return hash_text(HASH_START, path);
}

static bool has_picture_left(const struct playlist *playlist, const struct catalog_item *item) {
    for (int i = 0; i < item->picture_count; i++)
        if (!playlist->is_picture_left_out[item->first_picture + i])
            return true;
    return false;
}

struct playlist *playlist_create(const struct item_settings *settings,
                                 const struct content *content, const struct catalog *catalog,
                                 const struct hash_set *last_good) {
    struct playlist *playlist = alloc_zeroed(1, sizeof *playlist);
    playlist->settings = *settings;
    playlist->content = *content;
    if (content->kind == CONTENT_FOLDER || content->kind == CONTENT_PICTURE)
        item_settings_drop_model(&playlist->settings); /* CONTENT has won over it */
    if (catalog)
        playlist->catalog = *catalog;
    catalog = &playlist->catalog;
    playlist->count = MAX_OF(catalog->item_count, 1);
    playlist->is_picture_left_out = alloc_zeroed((size_t)catalog->picture_count, sizeof(bool));
    playlist->is_item_left_out = alloc_zeroed((size_t)playlist->count, sizeof(bool));
    playlist->folder_durations_ns = alloc_zeroed((size_t)catalog->folder_count, sizeof(int64_t));

    for (int i = 0; i < catalog->picture_count; i++)
        playlist->is_picture_left_out[i] = catalog->pictures[i].is_broken &&
                                           !hash_set_has(last_good, catalog->pictures[i].path_hash);
    for (int i = 0; i < catalog->item_count; i++)
        playlist->is_item_left_out[i] =
            !catalog->items[i].model && !has_picture_left(playlist, &catalog->items[i]);
    return playlist;
}

void playlist_destroy(struct playlist *playlist) {
    if (!playlist)
        return;
    free(playlist->is_picture_left_out);
    free(playlist->is_item_left_out);
    free(playlist->folder_durations_ns);
    free(playlist);
}

/* The item that a file belongs to, or -1. *picture is -1 for a model. */
static int find_file(const struct catalog *catalog, const char *path, int *picture) {
    uint64_t hash = hash_of(path);
    for (int i = 0; i < catalog->item_count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        *picture = -1;
        if (item->model && item->path_hash == hash)
            return i;
        for (*picture = item->first_picture; *picture < item->first_picture + item->picture_count;
             ++*picture)
            if (catalog->pictures[*picture].path_hash == hash)
                return i;
    }
    return -1;
}

bool playlist_lists(const struct playlist *playlist, const char *path) {
    return find_file(&playlist->catalog, path, &(int){0}) >= 0;
}

bool playlist_leave_out(struct playlist *playlist, const char *path) {
    int picture, index = find_file(&playlist->catalog, path, &picture);
    if (index < 0 || playlist->is_item_left_out[index] ||
        (picture >= 0 && playlist->is_picture_left_out[picture]))
        return false;
    if (picture >= 0)
        playlist->is_picture_left_out[picture] = true;
    playlist->is_item_left_out[index] =
        !has_picture_left(playlist, &playlist->catalog.items[index]);
    return true;
}

bool playlist_is_all_left_out(const struct playlist *playlist) {
    return !memchr(playlist->is_item_left_out, false, (size_t)playlist->count);
}

static bool is_from_folder(const struct playlist *playlist, int index) {
    return playlist->catalog.item_count > 0 && !playlist->is_item_left_out[index];
}

static int folder_of(const struct playlist *playlist, int index) {
    if (is_from_folder(playlist, index))
        return playlist->catalog.items[index].folder;
    return playlist->catalog.folder_count > 0 ? 0 : NO_FOLDER;
}

/* The main settings, and then each folder's from the top down. */
static void find_settings(const struct playlist *playlist, int folder,
                          struct item_settings *settings) {
    if (folder == NO_FOLDER) {
        *settings = playlist->settings;
        return;
    }
    const struct catalog_folder *own = &playlist->catalog.folders[folder];
    find_settings(playlist, own->parent, settings);
    struct problems in_catalog_already = {0};
    if (own->settings)
        item_settings_apply_text(settings, own->settings, own->settings_path, &in_catalog_already);
    problems_clear(&in_catalog_already);
    if (own->caption)
        item_settings_set_caption(settings, own->caption);
}

static int64_t folder_duration_ns(struct playlist *playlist, int folder) {
    while (folder != NO_FOLDER && !playlist->catalog.folders[folder].settings)
        folder = playlist->catalog.folders[folder].parent;
    if (folder == NO_FOLDER)
        return llround(playlist->settings.seconds * NS_PER_S);
    if (!playlist->folder_durations_ns[folder]) {
        struct item_settings settings;
        find_settings(playlist, folder, &settings);
        playlist->folder_durations_ns[folder] = llround(settings.seconds * NS_PER_S);
    }
    return playlist->folder_durations_ns[folder];
}

static int64_t duration_ns(void *context, int index) {
    struct playlist *playlist = context;
    return playlist->is_item_left_out[index]
               ? 0
               : folder_duration_ns(playlist, folder_of(playlist, index));
}

struct timeline playlist_timeline(struct playlist *playlist) {
    return (struct timeline){playlist->count, duration_ns, playlist};
}

/* Goes through the pictures that take turns, noting the path of one. Where every picture is named
 * after a face, they fill the other faces too. Returns how many there are. */
static int walk_pictures(const struct playlist *playlist, int index, int wanted,
                         const char **path) {
    if (!is_from_folder(playlist, index))
        return 0;
    const struct catalog_item *own = &playlist->catalog.items[index];
    int count = 0;
    for (int named = 0; named < 2 && count == 0; named++) {
        for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++) {
            const struct catalog_picture *picture = &playlist->catalog.pictures[p];
            if (!playlist->is_picture_left_out[p] && (picture->face >= 0) == named &&
                count++ == wanted)
                *path = picture->path;
        }
    }
    return count;
}

int playlist_picture_count(const struct playlist *playlist, int index) {
    return walk_pictures(playlist, index, -1, &(const char *){NULL});
}

const char *playlist_picture(const struct playlist *playlist, int index, int picture) {
    const char *path = "";
    walk_pictures(playlist, index, picture, &path);
    return path;
}

static uint64_t identity_of(const struct playlist *playlist, int index) {
    return is_from_folder(playlist, index) ? playlist->catalog.items[index].path_hash : 0;
}

int playlist_find(const struct playlist *playlist, uint64_t identity) {
    for (int i = 0; i < playlist->count; i++)
        if (!playlist->is_item_left_out[i] && identity_of(playlist, i) == identity)
            return i;
    return -1;
}

static bool is_same_picture(const struct picture_setting *a, const struct picture_setting *b) {
    return a->kind == b->kind && (a->kind != PICTURE_FILE || strcmp(a->path, b->path) == 0);
}

static void set_file(struct item_face *face, const char *path, bool is_confined) {
    face->kind = FACE_FROM_FILE;
    face->is_confined = is_confined;
    text_format(face->path, sizeof face->path, "%s", path);
}

/* main is the same key in the main settings. Only those may name a file outside the content. */
static void set_from_setting(struct item_face *face, const struct picture_setting *setting,
                             const struct picture_setting *main) {
    face->kind = setting->kind == PICTURE_NONE ? FACE_PLAIN : FACE_BUILT_IN;
    if (setting->kind == PICTURE_FILE)
        set_file(face, setting->path, !is_same_picture(setting, main));
}

/* From the weakest claim on a face to the strongest. */
static void find_faces(const struct playlist *playlist, int index,
                       const struct item_settings *settings, struct item_face faces[FACE_COUNT]) {
    const struct item_settings *main = &playlist->settings;
    /* A folder's pictures win over the main file's texture, but not over its own. */
    bool take_turns = is_same_picture(&settings->texture, &main->texture) &&
                      playlist_picture_count(playlist, index) > 0;
    for (int face = 0; face < FACE_COUNT; face++) {
        if (take_turns)
            faces[face].kind = FACE_TAKES_TURNS;
        else if (playlist->content.kind == CONTENT_PICTURE)
            set_file(&faces[face], playlist->content.path, false);
        else
            set_from_setting(&faces[face], &settings->texture, &main->texture);
    }
    if (is_from_folder(playlist, index)) {
        const struct catalog_item *own = &playlist->catalog.items[index];
        for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++) {
            const struct catalog_picture *picture = &playlist->catalog.pictures[p];
            if (picture->face >= 0 && !playlist->is_picture_left_out[p])
                set_file(&faces[picture->face], picture->path, true);
        }
    }
    for (int face = 0; face < FACE_COUNT; face++)
        if (settings->faces[face].kind != PICTURE_UNSET)
            set_from_setting(&faces[face], &settings->faces[face], &main->faces[face]);
}

void playlist_item(const struct playlist *playlist, int index, struct item *item) {
    const struct content *content = &playlist->content;
    struct item_settings settings;
    find_settings(playlist, folder_of(playlist, index), &settings);
    const char *model = content->kind == CONTENT_MODEL    ? content->path
                        : is_from_folder(playlist, index) ? playlist->catalog.items[index].model
                                                          : NULL;
    if (model)
        text_format(settings.model, sizeof settings.model, "%s", model);
    item_settings_finish(&settings);

    *item = (struct item){.identity = identity_of(playlist, index),
                          .look = settings.look,
                          .fit = settings.fit,
                          .up = settings.up,
                          .max_triangles = (int)settings.max_triangles};
    text_format(item->model, sizeof item->model, "%s", settings.model);
    text_format(item->caption, sizeof item->caption, "%s", settings.caption);
    if (content->kind == CONTENT_MODEL)
        path_folder(content->path, item->root);
    else
        text_format(item->root, sizeof item->root, "%s", content->path);
    find_faces(playlist, index, &settings, item->faces);
}
