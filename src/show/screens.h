/* What the content has to suit: the displays, and the GPU. */
#pragma once

#include "base/look.h"

#define SCREENS_MAX 8

/* What a model is cut down to. */
struct model_budget {
    int triangles, texture_side_px, texture_mb;
    int is_lean;
};

struct screens {
    struct viewport viewports[SCREENS_MAX];
    int count;
    struct model_budget budget; /* zero until the GPU is known; models wait for it */
};

/* renderer is GL's name for the GPU. */
struct model_budget model_budget_for(const char *renderer, bool is_software);

/* Whether text and pictures that were made for one suit the other. */
bool screens_have_same_sizes(const struct screens *one, const struct screens *other);
