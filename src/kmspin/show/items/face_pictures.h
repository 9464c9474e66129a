/* Which picture of an album is on which face, at any moment of the item's own time. */
#pragma once

#include <stdint.h>

#include "base/look.h"

struct face_pictures {
    const struct look *look;
    int count;                 /* of the album's pictures */
    bool is_taken[FACE_COUNT]; /* the face does not show the album */
    int offset;                /* by how many pictures the album is ahead */
};

/* Whether the spin never brings new sides into view, so that the album can move on only from one
 * visit to the next. */
bool face_pictures_need_visits(const struct face_pictures *pictures);

/* Returns an index into the album, for a face that is not taken. At first the pictures lie in the
 * order of enum face. A side then gets its next picture each time that it turns out of sight. */
int face_pictures_pick(const struct face_pictures *pictures, enum face face, int64_t time_ns,
                       int64_t visit);

/* The number of quarter turns until the same pictures are in view again. */
int64_t face_pictures_loop(const struct face_pictures *pictures, bool has_plain_top);
