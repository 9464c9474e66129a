/* What there is to show: the settings and a folder's catalog, resolved into a row of items. Pure.
 * Making one costs a few integer operations for each file, as it happens between two frames. */
#pragma once

#include "settings/folder_schedules.h"
#include "show/item.h"
#include "show/timeline.h"

/* The catalog is borrowed, and may be NULL. Pictures that it calls broken are left out, but for
 * those whose path's hash is in last_good. So are folders that do not play at the time, if there is
 * one. */
struct playlist *playlist_create(const struct item_settings *settings,
                                 const struct content *content, const struct catalog *catalog,
                                 const struct hash_set *last_good, const struct local_time *time);
void playlist_destroy(struct playlist *playlist);

/* Takes a picture or model out, and an item that is left with nothing. Returns whether it was in.
 */
bool playlist_leave_out(struct playlist *playlist, const char *path);

/* Whether the folder holds this picture or model, left out or not. */
bool playlist_lists(const struct playlist *playlist, const char *path);

/* It counts at least one item, and those that are left out too. */
struct timeline playlist_timeline(struct playlist *playlist);
bool playlist_is_all_left_out(const struct playlist *playlist);

const struct folder_schedules *playlist_schedules(const struct playlist *playlist);

/* Of the item with this identity, left out or not. *index is -1 if there is none. */
enum folder_state playlist_state_of(const struct playlist *playlist, uint64_t identity, int *index);

/* An item that is left out, like that of an empty folder, is the cube without the folder's files.
 * If some are left out only for the time, it is empty instead. */
void playlist_item(const struct playlist *playlist, int index, struct item *item);
int playlist_find(const struct playlist *playlist, uint64_t identity); /* or -1 */

/* The pictures that take turns. */
int playlist_picture_count(const struct playlist *playlist, int index);
const struct catalog_picture *playlist_picture(const struct playlist *playlist, int index,
                                               int picture);
