/* Which of a folder's pictures is on which face. Pure. */
#pragma once

#include <stdint.h>

#include "base/look.h"

struct face_pictures {
    const struct look *look;
    int count;
    bool is_taken[FACE_COUNT]; /* by a picture of its own */
};

/* Whether the spin never brings new sides into view, so that pictures can only take turns from one
 * visit to the next. */
bool face_pictures_need_visits(const struct face_pictures *pictures);

/* An index into the pictures, for a face that is not taken. At first they lie in the order of enum
 * face. A side then moves on to its next one each time that it turns out of sight. */
int face_pictures_pick(const struct face_pictures *pictures, enum face face, int64_t time_ns,
                       int64_t visit);
