/* When the clips on a cube's faces play. On a cube with stops, a clip plays during its stop. On any
 * other cube it plays all the time. */
#pragma once

#include "show/items/turntable.h"

/* entry is what the face shows, and is a clip. */
struct cue cues_for(const struct turntable *table, enum face face,
                    const struct library_entry *entry);

/* An operation of struct item_ops. Without it, a clip would be cut off or begin in its middle
 * whenever its folder changed. */
void cues_carry_on(const struct live_item *live, struct playlist *playlist, int64_t time_ns,
                   struct item_start *start);
