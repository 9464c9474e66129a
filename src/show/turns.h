/* Which of a folder's pictures is on which face. Pure. */
#pragma once

#include <stdint.h>

#include "base/look.h"

struct turns {
    const struct look *look;
    int picture_count;
    bool is_taken[FACE_COUNT]; /* by a picture of its own */
};

/* Whether the spin never brings new sides into view, so that pictures can only take turns from one
 * visit to the next. */
bool turns_need_visits(const struct turns *turns);

/* An index into the pictures, for a face that is not taken. At first they lie in the order of enum
 * face. A side then moves on to its next one each time that it turns out of sight. */
int turns_picture(const struct turns *turns, enum face face, int64_t time_ns, int64_t visit);
