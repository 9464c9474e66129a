/* The size of a picture. */
#pragma once

struct size {
    int width_px, height_px;
};

/* The largest size of this aspect ratio that fits in a space. */
struct size size_fitted(double aspect, struct size space);
