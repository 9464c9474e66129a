/* What material.c and maps.c share. */
#pragma once

#include "model/gltf/gltf.h"

/* The texture coordinates that a material uses. A vertex gets at most two sets. */
struct mapping {
    int sets[2];         /* the n of each TEXCOORD_n, or -1 */
    double matrix[2][3]; /* the UV transform that is applied to sets[0] as it is read */
};

struct gltf_maps {
    struct gltf *gltf;
    struct model_material *material;
    struct mapping *mapping;
    bool has_failed;
};

/* Returns the index of a textureInfo's image, or -1 if it has none. use may be NULL. */
int gltf_image_of(struct gltf_maps *maps, json_object *use);

/* Whether two textureInfos have the same UV set and transform, so that their images can share a
 * texture. */
bool gltf_same_texcoords(struct gltf_maps *maps, json_object *one, json_object *other);

/* Gives the material a map, with the coordinates and sampler of the textureInfo "use". MAP_COLOR
 * must be set first. */
void gltf_set_map(struct gltf_maps *maps, enum map_kind kind, json_object *use,
                  const struct draft_texture *texture);

bool gltf_read_material(struct gltf *gltf, json_object *source, struct draft_material *material,
                        struct mapping *mapping);
