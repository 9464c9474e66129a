/* Splits the mesh into parts. Each part has one material, one kind of motion, and 16-bit
 * indices. */
#pragma once

#include "model/draft.h"

struct parts {
    GArray *parts, *vertices, *indices;
    GArray *deformed; /* for each vertex that is deformed, the index of its extras */
};

/* The parts' texture indices still refer to the draft's textures. */
struct parts parts_split(struct draft *draft);
void parts_clear(struct parts *parts);
