/* The steps that take a draft to a flat model. They run in the order given here. */
#pragma once

#include "model/draft.h"

/* Welds the model, stands it upright, centres it and scales its longest side to span -1 to 1.
 * Refuses a model with no triangles, no size, or a position that is not a number. */
bool step_place(struct draft *draft, enum up_axis up, struct error *err);

/* Refuses a model of which no triangle is left, so the later steps never see an empty mesh. */
bool step_simplify(struct draft *draft, int max_triangles, struct error *err);

/* Makes the normals that the file lacks. They are smooth, except across sharp edges. */
void step_make_normals(struct draft *draft);

/* Makes tangents where a material has a normal map and the file gave no tangents. */
void step_make_tangents(struct draft *draft);

/* Gives a model with no material the colour of clay. Bakes ambient occlusion into the vertex
 * colours of such a model, and of a model that has only flat colours. */
void step_bake_occlusion(struct draft *draft);

/* Writes the result's body, unless the animation proves too heavy to play. */
bool step_pack(struct draft *draft, uint32_t source_triangles, struct error *err);
