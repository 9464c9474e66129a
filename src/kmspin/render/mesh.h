/* The GPU's copies of models, and drawing them. */
#pragma once

#include "flat/model.h"
#include "render/failure.h"
#include "render/program.h"
#include "render/texture.h"

struct mesh;

/* A zeroed struct is an empty set. The four functions below work like their namesakes in
 * texture.h. */
struct meshes {
    struct mesh *all;
    int count;
};

bool meshes_load(struct meshes *meshes, const struct model *model, size_t max_bytes);
void meshes_forget(struct meshes *meshes, uint64_t model_id);
void meshes_sweep(struct meshes *meshes);
void meshes_abandon(struct meshes *meshes);

/* The GPU memory that a model needs: its buffers, and its textures with all their levels. */
size_t mesh_gpu_bytes(const struct model *model);

/* Draws one triangle of each part of a loaded model, which makes the driver compile the part's
 * shaders. It stops after a part that needed a new program, and the next call goes on from there.
 * Returns whether no part is left. Errors are left for mesh_draw() to find. */
bool mesh_rehearse(struct meshes *meshes, struct programs *programs, struct textures *textures,
                   const struct model_layer *layer);

/* The target needs a depth buffer. */
bool mesh_draw(struct meshes *meshes, struct programs *programs, struct textures *textures,
               const struct model_layer *layer, struct draw_failure *failure);
