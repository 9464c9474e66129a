/* What there is to show: the settings and a folder's catalog, resolved into a list of items. Making
 * a playlist costs only a few integer operations for each file, as it happens between two frames.
 */
#pragma once

#include "settings/folder_schedules.h"
#include "show/playlist/rests.h"
#include "show/playlist/timeline.h"

/* The catalog is borrowed, and may be NULL. A picture that the catalog calls broken is left out,
 * unless the hash of its path is in last_good. A folder that is not scheduled for the given time is
 * left out too; if time is NULL, every folder plays. screen_aspect is that of the screen which
 * pictures are made for. */
struct playlist *playlist_create(const struct item_settings *settings,
                                 const struct content *content, const struct catalog *catalog,
                                 const struct hash_set *last_good, const struct local_time *time,
                                 double screen_aspect);
void playlist_destroy(struct playlist *playlist);

/* Leaves a picture or model out, and its item too if that has nothing else. Returns false if the
 * file was not playing. */
bool playlist_leave_out(struct playlist *playlist, const char *path);

/* Leaves out a clip that cannot play yet, unless there would then be nothing to show. */
void playlist_postpone(struct playlist *playlist, const char *path);

/* Whether the folder holds this picture or model, left out or not. */
bool playlist_lists(const struct playlist *playlist, const char *path);

/* The timeline counts the items that are left out too, and always has at least one item. */
struct timeline playlist_timeline(struct playlist *playlist);
bool playlist_is_all_left_out(const struct playlist *playlist);

const struct folder_schedules *playlist_schedules(const struct playlist *playlist);

/* The schedule's state for the item with this identity, left out or not. *index is set to the
 * item's index, or to -1 if there is no such item. */
enum folder_state playlist_state_of(const struct playlist *playlist, uint64_t identity, int *index);

/* For an item that is left out, or for an empty folder, this gives the cube without the folder's
 * files. It gives ITEM_EMPTY instead if some item is only waiting for its scheduled time. */
void playlist_item(const struct playlist *playlist, int index, struct item *item);

/* The index of the item with this identity, or -1 if it is gone or left out. */
int playlist_find(const struct playlist *playlist, uint64_t identity);

/* An item's album: the pictures that it shows one after another. */
int playlist_picture_count(const struct playlist *playlist, int index);
const struct catalog_picture *playlist_picture(const struct playlist *playlist, int index,
                                               int picture);
/* The place in the album of the picture with this path, or -1. */
int playlist_find_picture(const struct playlist *playlist, int index, const char *path);

/* See rests_find_extra(). item is what playlist_item() gives for the index. */
int64_t *playlist_extra_rests(const struct playlist *playlist, int index, const struct item *item);

/* Returns NULL for an item that has no clip. The result lasts until the playlist changes. */
const struct clip_visits *playlist_clip_visits(struct playlist *playlist, int index);

/* Finds what the owner means by a name: a picture, a PDF, a model or a folder, by its path in the
 * content or by the end of that path. Returns the first item that plays it, or -1. Sets *picture to
 * its place in the item's album, or to 0. */
int playlist_find_name(const struct playlist *playlist, const char *name, int *picture);
/* Whether that name is for one picture of a box whose sides have their pictures by name. Such a box
 * is a single step of the show, so only its folder can be gone to. */
bool playlist_names_part_of_box(const struct playlist *playlist, int index, const char *name);
