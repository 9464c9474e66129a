/* What material.c and maps.c share. */
#pragma once

#include "model/gltf/gltf.h"

/* Where a material's textures lie. Vertices get at most two sets of coordinates. */
struct mapping {
    int sets[2];         /* the file's numbers for them, or -1 */
    double matrix[2][3]; /* that the first goes through as it is read */
};

struct gltf_maps {
    struct gltf *gltf;
    struct model_material *material;
    struct mapping *mapping;
    bool has_failed;
};

/* The image of a textureInfo, which may be NULL; or -1. */
int gltf_image_of(struct gltf_maps *maps, json_object *use);

/* Whether two textureInfos lie alike, so that their images can share a texture. */
bool gltf_same_texcoords(struct gltf_maps *maps, json_object *one, json_object *other);

/* Gives the material a map, which lies as that textureInfo says. MAP_COLOR has to come first. */
void gltf_set_map(struct gltf_maps *maps, enum map_kind kind, json_object *use,
                  const struct draft_texture *texture);

bool gltf_read_material(struct gltf *gltf, json_object *source, struct draft_material *material,
                        struct mapping *mapping);
