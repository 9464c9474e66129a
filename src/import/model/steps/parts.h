/* Cutting the mesh into parts, each with one material, one way of moving, and 16-bit indices. */
#pragma once

#include "model/draft.h"

struct parts {
    GArray *parts, *vertices, *indices;
    GArray *deformed; /* for each vertex that is deformed, the index of its extras */
};

/* Textures are still the draft's. */
struct parts parts_split(struct draft *draft);
void parts_clear(struct parts *parts);
