/* What the content has to suit: the displays, and the GPU. */
#pragma once

#include "base/look.h"

#define SCREENS_MAX 8

/* What content is cut down to. */
struct gpu_budget {
    int triangles, texture_side_px; /* of a model */
    int item_mb; /* for an item's textures; during a change, the GPU holds two items */
    int is_lean;
};

struct screens {
    struct viewport viewports[SCREENS_MAX];
    int count;
    struct gpu_budget budget; /* zero until the GPU is known; models wait for it */
};

/* renderer is GL's name for the GPU. */
struct gpu_budget gpu_budget_for(const char *renderer, bool is_software);

/* Whether text and pictures that were made for one suit the other. */
bool screens_have_same_sizes(const struct screens *one, const struct screens *other);
