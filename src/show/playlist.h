/* What there is to show: the settings and a folder's catalog, resolved into a row of items. Pure.
 * Making one costs a few integer operations for each file, as it happens between two frames. */
#pragma once

#include "flat/catalog.h"
#include "settings/settings.h"
#include "show/timeline.h"

struct item_face {
    enum {
        FACE_BUILT_IN,
        FACE_PLAIN,
        FACE_FROM_FILE,
        FACE_TAKES_TURNS, /* with the other such faces, at the folder's pictures */
    } kind;
    char path[PATH_MAX];
    bool is_confined; /* to the item's root, as it was not the main settings that named it */
};

/* A cube or a model, with all that is needed to show it. It points to nothing. */
struct item {
    uint64_t identity; /* the same for the same item after a change of content; 0 outside folders */
    struct look look;
    char root[PATH_MAX]; /* the content folder, or that of a model named alone */
    struct item_face faces[FACE_COUNT];
    enum fit fit;
    char model[PATH_MAX];
    enum up_axis up;
    int max_triangles; /* 0 for what suits the GPU */
    char caption[CAPTION_SIZE];
};

/* The catalog is borrowed, and may be NULL. Pictures that it calls broken are left out, but for
 * those whose path's hash is in last_good. */
struct playlist *playlist_create(const struct item_settings *settings,
                                 const struct content *content, const struct catalog *catalog,
                                 const struct hash_set *last_good);
void playlist_destroy(struct playlist *playlist);

/* Takes a picture or model out, and an item that is left with nothing. Returns whether it was in.
 */
bool playlist_leave_out(struct playlist *playlist, const char *path);

/* Whether the folder holds this picture or model, left out or not. */
bool playlist_lists(const struct playlist *playlist, const char *path);

/* It counts at least one item, and those that are left out too. */
struct timeline playlist_timeline(struct playlist *playlist);
bool playlist_is_all_left_out(const struct playlist *playlist);

/* An item that is left out, like that of an empty folder, is the cube without the folder's files.
 */
void playlist_item(const struct playlist *playlist, int index, struct item *item);
int playlist_find(const struct playlist *playlist, uint64_t identity); /* or -1 */

/* The pictures that take turns. */
int playlist_picture_count(const struct playlist *playlist, int index);
const char *playlist_picture(const struct playlist *playlist, int index, int picture);
