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
