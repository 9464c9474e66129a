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

/* Whether the text and pictures that were made for one set of screens suit the other set. */
bool screens_have_same_sizes(const struct screens *one, const struct screens *other);
