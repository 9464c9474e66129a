/* Skins and morph targets, on the CPU. lima's compiler cannot do four joints in a vertex shader,
 * and reports no error. Also, GLES 2 has uniforms for only a few dozen joints' matrices. */
#pragma once

#include "flat/model.h"

/* In the units of a model_vertex. */
struct deformed_vertex {
    float position[3];
    int8_t normal[4], tangent[4];
};

/* All zeros means no deformer. */
struct deformer {
    struct deformed_vertex *vertices;
    float (*morphed)[2][3]; /* what is added to each position and normal; NULL with no targets */
};

struct deformer deformer_create(const struct model *model);
void deformer_clear(struct deformer *deformer);

/* Allocates nothing. */
void deformer_run(struct deformer *deformer, const struct model *model,
                  const struct animation_state *state);
