/* The GPU's copy of a model's vertices, which holds only what its materials read. */
#pragma once

#include "flat/model.h"

/* Each vertex begins with a position and a normal, as in struct model_vertex. */
struct vertex_layout {
    size_t tangent_at, color_at, texels_at; /* 0 for what is left out */
    int texel_count;                        /* two numbers for each set of texture coordinates */
    size_t stride;
};

struct vertex_layout vertex_layout_of(const struct model *model);
void vertex_layout_pack(const struct vertex_layout *layout, const struct model_vertex *from,
                        size_t count, uint8_t *to);
