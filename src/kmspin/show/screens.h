/* What the content has to suit: the displays, and the GPU. */
#pragma once

#include "base/gpu_budget.h"
#include "base/look.h"

#define SCREENS_MAX 8

struct screens {
    struct viewport viewports[SCREENS_MAX];
    int count;
    struct gpu_budget budget; /* zero until the GPU is known; models wait for it */
};

/* The screen that full-screen pictures are made for: the largest. While there is none it is the
 * likeliest screen, to save importing twice. */
struct viewport screens_main(const struct screens *screens);

/* The width of that screen over its height, as the viewer sees it. */
double screens_aspect(const struct screens *screens);

/* The most pixels that a side of a full-screen picture can have, on that screen and this GPU. */
int screens_picture_side_px(const struct screens *screens);
