/* Works out what a composition shows at one moment, also in the middle of a slide, a turn from one
 * item to the next, or a fade. */
#pragma once

#include "scene/stage.h"

struct frame_plan {
    struct shot shots[2]; /* the second counts only if share is above 0 */
    double share;         /* how far the change has come, from 0 to 1 */
    bool fades;           /* otherwise both shots are drawn into one picture */
    bool is_joined;       /* in a turn between two items, the first shot has both their pictures */
    struct scene joined;
};

void frame_plan_at(const struct composition *composition, int64_t time_ns, struct frame_plan *plan);
