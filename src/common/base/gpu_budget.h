/* What a GPU can be asked to do. This is the only place that recognises small GPUs. */
#pragma once

#include <stdbool.h>

/* Every member is an int, so that budgets can be compared with memcmp(). */
struct gpu_budget {
    int triangles, texture_side_px; /* the most that a model may have */
    int item_mb; /* for one item's textures; during a transition, the GPU holds two items */
    int is_lean; /* models get the lean PBR shader, unless the settings say otherwise */
    int is_multisampling_costly;
    int picture_side_px; /* the most that a full-screen picture may have */
};

/* renderer is GL's name for the GPU. */
struct gpu_budget gpu_budget_for(const char *renderer, bool is_software);
