/* Sets GL up for one pass over one part of a model: its program, textures, uniforms and blending.
 */
#pragma once

#include "flat/model.h"
#include "render/program.h"
#include "render/texture.h"

enum material_pass {
    PASS_SURFACE,
    PASS_TINT, /* drawn before the surface of glass; it darkens what is behind it */
};

struct material_use {
    struct programs *programs;
    struct textures *textures;
    const struct model_layer *layer;
    const struct model_material *material;
    const struct rows *joint; /* the joint that moves the part as a whole, or NULL */
};

/* Returns false if the driver refuses the shader. */
bool material_use(const struct material_use *use, enum material_pass pass, struct error *err);
