/* How long the pictures of an album rest, and what that means for the visits of an item with clips.
 */
#pragma once

#include "show/playlist/item.h"

/* For each picture, by how much it rests longer than the look's pause, which for a short clip is
 * negative. Returns NULL if all rest for the pause. The caller frees it. */
int64_t *rests_find_extra(const struct item *item, const struct catalog_picture *const *album,
                          int count);

/* A visit of an item with clips ends with the first stop that reaches the item's duration, so that
 * no clip is cut off. The visits therefore differ in length. For an item without stops, each loop
 * of its longest clip counts as a stop. */
struct clip_visits;

/* extra_ns is from rests_find_extra(), and is borrowed only for the call. One free() releases the
 * result. */
struct clip_visits *clip_visits_plan(const struct item *item, const int64_t *extra_ns, int count);

/* The stop with which an undisturbed show begins a visit. */
int64_t clip_visits_first_stop(const struct clip_visits *visits, int64_t round);

/* For a visit that begins with this stop: how many stops it has, and how long it lasts. */
int64_t clip_visits_stop_count(const struct clip_visits *visits, int64_t first);
int64_t clip_visits_length_ns(const struct clip_visits *visits, int64_t first);

/* How long the first so many visits last together. */
int64_t clip_visits_spent_ns(const struct clip_visits *visits, int64_t rounds);
