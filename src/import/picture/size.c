#include "picture/size.h"

#include <math.h>

#define STRETCH_ALLOWED 0.004 /* rather than leave a bar of a pixel or two */

struct size size_fitted(double aspect, struct size space) {
    double wider = aspect * space.height_px / space.width_px;
    if (fabs(wider - 1) < STRETCH_ALLOWED)
        return space;
    return (struct size){(int)fmax(round(space.width_px * fmin(wider, 1)), 1),
                         (int)fmax(round(space.height_px / fmax(wider, 1)), 1)};
}
