/* Moves the item on screen along: from picture to picture, and from stop to stop. Times are the
 * show's. */
#pragma once

#include "show/item_assets.h"

/* Asks for the pictures whose turn has come, and puts up those that have arrived on faces that are
 * out of sight. Returns whether it put one up. */
bool item_turns_change_pictures(struct item_assets *assets, const struct playlist *playlist,
                                int64_t time_ns, const struct nudge *nudge);

/* When the turn that is under way ends, or NEVER_NS. */
int64_t item_turns_arrival_ns(const struct item_assets *assets);

/* When its rest is over. NEVER_NS if it is not resting, or has to wait for the next picture. */
int64_t item_turns_departure_ns(const struct item_assets *assets);

/* Starts the turn to the next stop. If that is late, the visit lasts so much longer. */
void item_turns_depart(struct item_assets *assets, int64_t time_ns);
