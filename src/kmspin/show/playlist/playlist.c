#include "show/playlist/playlist.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"

#define NO_FOLDER (-1)

struct playlist {
    struct item_settings settings; /* from the main file and the command line */
    struct content content;
    struct catalog catalog;        /* a view; empty unless the content is a folder */
    const struct catalog *of_file; /* the catalog of a file that is shown alone, or NULL */
    struct folder_schedules schedules;
    bool has_closed_item;
    int count;
    bool *is_picture_left_out;
    bool *is_item_lost;               /* none of its files can be shown */
    bool *is_item_left_out;           /* it is lost, or its folder is not open */
    int64_t *folder_durations_ns;     /* 0 until asked for */
    struct clip_visits **clip_visits; /* for each item; NULL until asked for */
    double screen_aspect;
};

static bool has_picture_left(const struct playlist *playlist, const struct catalog_item *item) {
    for (int i = 0; i < item->picture_count; i++)
        if (!playlist->is_picture_left_out[item->first_picture + i])
            return true;
    return false;
}

/* An exclusive folder takes over only while it has something to show. */
static void choose_items(struct playlist *playlist) {
    const struct catalog *catalog = &playlist->catalog;
    struct folder_schedules *schedules = &playlist->schedules;
    bool is_exclusive_playing = false;
    for (int i = 0; i < catalog->item_count; i++) {
        int folder = catalog->items[i].folder;
        is_exclusive_playing |= schedules->terms[folder].is_exclusive &&
                                schedules->states[folder] == FOLDER_OPEN &&
                                !playlist->is_item_lost[i];
    }
    folder_schedules_displace(schedules, catalog->folder_count, is_exclusive_playing);
    playlist->has_closed_item = false;
    for (int i = 0; i < catalog->item_count; i++) {
        bool is_closed = schedules->states[catalog->items[i].folder] != FOLDER_OPEN;
        playlist->has_closed_item |= is_closed;
        playlist->is_item_left_out[i] = is_closed || playlist->is_item_lost[i];
    }
}

struct playlist *playlist_create(const struct item_settings *settings,
                                 const struct content *content, const struct catalog *catalog,
                                 const struct hash_set *last_good, const struct local_time *time,
                                 double screen_aspect) {
    struct playlist *playlist = alloc_zeroed(1, sizeof *playlist);
    playlist->settings = *settings;
    playlist->content = *content;
    playlist->screen_aspect = screen_aspect;
    if (content->kind == CONTENT_FOLDER || content->kind == CONTENT_PICTURE)
        item_settings_drop_model(&playlist->settings); /* the content wins over object.model */
    if (catalog && content->kind == CONTENT_FOLDER)
        playlist->catalog = *catalog;
    else if (catalog && catalog->item_count > 0)
        playlist->of_file = catalog;
    catalog = &playlist->catalog;
    playlist->count = MAX_OF(catalog->item_count, 1);
    playlist->is_picture_left_out = alloc_zeroed((size_t)catalog->picture_count, sizeof(bool));
    playlist->is_item_lost = alloc_zeroed((size_t)playlist->count, sizeof(bool));
    playlist->is_item_left_out = alloc_zeroed((size_t)playlist->count, sizeof(bool));
    playlist->folder_durations_ns = alloc_zeroed((size_t)catalog->folder_count, sizeof(int64_t));
    playlist->clip_visits = alloc_zeroed((size_t)playlist->count, sizeof(void *));

    for (int i = 0; i < catalog->picture_count; i++)
        playlist->is_picture_left_out[i] = catalog->pictures[i].is_broken &&
                                           !hash_set_has(last_good, catalog->pictures[i].path_hash);
    playlist->schedules = folder_schedules_at(catalog, time);
    for (int i = 0; i < catalog->item_count; i++)
        playlist->is_item_lost[i] =
            !catalog->items[i].model && !has_picture_left(playlist, &catalog->items[i]);
    choose_items(playlist);
    return playlist;
}

void playlist_destroy(struct playlist *playlist) {
    if (!playlist)
        return;
    folder_schedules_clear(&playlist->schedules);
    free(playlist->is_picture_left_out);
    free(playlist->is_item_lost);
    free(playlist->is_item_left_out);
    free(playlist->folder_durations_ns);
    for (int i = 0; i < playlist->count; i++)
        free(playlist->clip_visits[i]);
    free((void *)playlist->clip_visits);
    free(playlist);
}

/* The item that a file belongs to, or -1. *picture is -1 for a model. */
static int find_file(const struct catalog *catalog, const char *path, int *picture) {
    uint64_t hash = hash_text(HASH_START, path);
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

/* picture is -1 for a model. */
static void set_left_out(struct playlist *playlist, int index, int picture, bool is_left_out) {
    bool was_lost = playlist->is_item_lost[index];
    if (picture >= 0)
        playlist->is_picture_left_out[picture] = is_left_out;
    playlist->is_item_lost[index] = !has_picture_left(playlist, &playlist->catalog.items[index]);
    if (playlist->is_item_lost[index] != was_lost)
        choose_items(playlist);
    free(playlist->clip_visits[index]);
    playlist->clip_visits[index] = NULL;
}

bool playlist_leave_out(struct playlist *playlist, const char *path) {
    int picture, index = find_file(&playlist->catalog, path, &picture);
    if (index < 0 || playlist->is_item_left_out[index] ||
        (picture >= 0 && playlist->is_picture_left_out[picture]))
        return false;
    set_left_out(playlist, index, picture, true);
    return true;
}

void playlist_postpone(struct playlist *playlist, const char *path) {
    int picture, index = find_file(&playlist->catalog, path, &picture);
    if (index < 0 || picture < 0 || playlist->is_picture_left_out[picture])
        return;
    bool was_empty = playlist_is_all_left_out(playlist);
    set_left_out(playlist, index, picture, true);
    if (!was_empty && playlist_is_all_left_out(playlist))
        set_left_out(playlist, index, picture, false);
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

static int64_t folder_duration_ns(struct playlist *playlist, int folder) {
    while (folder != NO_FOLDER && !playlist->catalog.folders[folder].settings)
        folder = playlist->catalog.folders[folder].parent;
    if (folder == NO_FOLDER)
        return llround(playlist->settings.seconds * NS_PER_S);
    if (!playlist->folder_durations_ns[folder]) {
        struct item_settings settings;
        item_find_settings(
            &(struct item_source){&playlist->settings, .catalog = &playlist->catalog}, folder,
            &settings);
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

static int64_t spent_ns(void *playlist, int index, int64_t rounds) {
    const struct clip_visits *visits = playlist_clip_visits(playlist, index);
    return visits ? clip_visits_spent_ns(visits, rounds) : -1;
}

struct timeline playlist_timeline(struct playlist *playlist) {
    return (struct timeline){playlist->count, duration_ns, playlist, spent_ns};
}

/* Counts the pictures of an item's album, and puts those from first to before end into found. The
 * album is the pictures that are not named after a face or, if there are none, all the pictures. */
static int walk_pictures(const struct playlist *playlist, int index, int first, int end,
                         const struct catalog_picture **found) {
    if (!is_from_folder(playlist, index))
        return 0;
    const struct catalog_item *own = &playlist->catalog.items[index];
    int count = 0;
    for (int named = 0; named < 2 && count == 0; named++) {
        for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++) {
            const struct catalog_picture *picture = &playlist->catalog.pictures[p];
            if (playlist->is_picture_left_out[p] || (picture->face >= 0) != named)
                continue;
            if (count >= first && count < end)
                found[count - first] = picture;
            count++;
        }
    }
    return count;
}

int playlist_picture_count(const struct playlist *playlist, int index) {
    return walk_pictures(playlist, index, 0, 0, &(const struct catalog_picture *){NULL});
}

const struct catalog_picture *playlist_picture(const struct playlist *playlist, int index,
                                               int picture) {
    const struct catalog_picture *found = NULL;
    walk_pictures(playlist, index, picture, picture + 1, &found);
    return found;
}

/* The caller frees the list. */
static const struct catalog_picture **list_album(const struct playlist *playlist, int index,
                                                 int *count) {
    *count = playlist_picture_count(playlist, index);
    const struct catalog_picture **album = alloc_zeroed((size_t)*count, sizeof(void *));
    walk_pictures(playlist, index, 0, *count, album);
    return album;
}

int playlist_find_picture(const struct playlist *playlist, int index, const char *path) {
    int place;
    const struct catalog_picture **album = list_album(playlist, index, &place);
    while (--place >= 0 && strcmp(album[place]->path, path) != 0)
        continue;
    free((void *)album);
    return place;
}

int64_t *playlist_extra_rests(const struct playlist *playlist, int index, const struct item *item) {
    int count;
    const struct catalog_picture **album = list_album(playlist, index, &count);
    int64_t *extra_ns = rests_find_extra(item, album, count);
    free((void *)album);
    return extra_ns;
}

const struct clip_visits *playlist_clip_visits(struct playlist *playlist, int index) {
    if (!is_from_folder(playlist, index) || !playlist->catalog.items[index].has_clips)
        return NULL;
    if (!playlist->clip_visits[index]) {
        struct item item;
        playlist_item(playlist, index, &item);
        if (item.kind != ITEM_CUBE || !item.cube.longest_clip_ns)
            return NULL;
        int64_t *extra_ns = playlist_extra_rests(playlist, index, &item);
        playlist->clip_visits[index] =
            clip_visits_plan(&item, extra_ns, playlist_picture_count(playlist, index));
        free(extra_ns);
    }
    return playlist->clip_visits[index];
}

/* Whether name is the path from this point on, or a folder or PDF on the way there, with or without
 * its extension. */
static bool starts_with_name(const char *path, const char *name) {
    size_t length = strlen(name);
    while (length > 1 && name[length - 1] == '/')
        length--;
    return strncasecmp(path, name, length) == 0 && strchr("/.", path[length]);
}

static bool has_name(const struct playlist *playlist, const char *path, const char *name,
                     bool at_any_depth) {
    if (starts_with_name(path, name))
        return true;
    const char *rest = path + MIN_OF(strlen(playlist->content.path), strlen(path));
    do {
        rest += *rest == '/';
        if (starts_with_name(rest, name))
            return true;
    } while (at_any_depth && (rest = strchr(rest, '/')));
    return false;
}

static bool item_has_name(const struct playlist *playlist, int index, const char *name,
                          bool at_any_depth, int *picture) {
    const struct catalog_item *own = &playlist->catalog.items[index];
    *picture = 0;
    for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++) {
        if (playlist->is_picture_left_out[p])
            continue;
        if (has_name(playlist, playlist->catalog.pictures[p].path, name, at_any_depth))
            return true;
        *picture += playlist->catalog.pictures[p].face < 0;
    }
    return own->model && has_name(playlist, own->model, name, at_any_depth);
}

int playlist_find_name(const struct playlist *playlist, const char *name, int *picture) {
    for (int at_any_depth = 0; name[0] && at_any_depth < 2; at_any_depth++)
        for (int i = 0; i < playlist->catalog.item_count; i++)
            if (is_from_folder(playlist, i) &&
                item_has_name(playlist, i, name, at_any_depth, picture))
                return i;
    return -1;
}

bool playlist_names_part_of_box(const struct playlist *playlist, int index, const char *name) {
    const struct catalog *catalog = &playlist->catalog;
    const struct catalog_item *own = &catalog->items[index];
    bool has_named_side = false;
    for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++)
        has_named_side |= catalog->pictures[p].face >= 0 && catalog->pictures[p].face < SIDE_COUNT;
    return has_named_side && own->picture_count > 1 &&
           !has_name(playlist, catalog->folders[own->folder].path, name, true);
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

const struct folder_schedules *playlist_schedules(const struct playlist *playlist) {
    return &playlist->schedules;
}

enum folder_state playlist_state_of(const struct playlist *playlist, uint64_t identity,
                                    int *index) {
    const struct catalog *catalog = &playlist->catalog;
    for (*index = catalog->item_count - 1; *index >= 0; --*index)
        if (catalog->items[*index].path_hash == identity)
            return playlist->schedules.states[catalog->items[*index].folder];
    return FOLDER_OPEN;
}

void playlist_item(const struct playlist *playlist, int index, struct item *item) {
    struct item_source source = {.main = &playlist->settings,
                                 .content = &playlist->content,
                                 .catalog = &playlist->catalog,
                                 .folder = folder_of(playlist, index),
                                 .is_picture_left_out = playlist->is_picture_left_out,
                                 .screen_aspect = playlist->screen_aspect,
                                 .album_count = playlist_picture_count(playlist, index)};
    if (is_from_folder(playlist, index)) {
        source.own = &playlist->catalog.items[index];
    } else if (playlist->of_file) {
        source.catalog = playlist->of_file;
        source.own = playlist->of_file->items;
    } else {
        source.is_empty = playlist->has_closed_item;
    }
    item_resolve(&source, item);
    for (int folder = 0; folder < playlist->catalog.folder_count; folder++)
        item->is_scheduled |= playlist->schedules.terms[folder].is_exclusive;
}
