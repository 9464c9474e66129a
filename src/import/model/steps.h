/* From a draft that has been read to a flat model, in the order given here. */
#pragma once

#include "model/draft.h"

/* Welds it, stands it upright, centres it and scales its longest side to span -1 to 1. Refuses a
 * model with no triangles, no size, or a position that is not a number. */
bool step_place(struct draft *draft, enum up_axis up, struct error *err);

void step_simplify(struct draft *draft, int max_triangles);

/* Smooth, but for sharp edges. Leaves the normals that the file gave. */
void step_make_normals(struct draft *draft);

/* Where there is a normal map, and the file gave none. */
void step_make_tangents(struct draft *draft);

void step_bake_occlusion(struct draft *draft);

/* Writes the result's body, unless it finds the animation too heavy. */
bool step_pack(struct draft *draft, uint32_t source_triangles, struct error *err);
