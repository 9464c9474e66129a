/* The state for adding one primitive of one node's mesh to the draft. */
#pragma once

#include "model/gltf/material.h"
#include "model/gltf/nodes.h"

struct skin {
    struct affine *at_rest; /* for each joint, from the mesh into the world */
    size_t joint_count;
    uint32_t first_joint; /* an index into the animation's joints */
    struct affine to_stored;
    bool moves;
};

struct instance {
    const struct gltf_node *node;
    const struct skin *skin; /* or NULL */
    /* GPU instances' translations, rotations and scales; any may be absent. */
    struct accessor copies[3];
    size_t copy_count;
};

enum stream {
    POSITION,
    NORMAL,
    TANGENT,
    COLOR,
    TEXCOORD,
    SECOND_TEXCOORD,
    JOINTS,
    WEIGHTS,
    STREAM_COUNT,
};

struct morph {
    struct accessor position, normal;
    uint32_t number; /* an index into the mesh's morph targets */
};

struct primitive {
    const struct instance *instance;
    uint32_t material;
    struct mapping mapping;
    struct accessor streams[STREAM_COUNT];
    GArray *morphs; /* the morph targets that are animated or have a weight */
    bool is_skinned, is_deformed;

    /* The transforms of the GPU instance that is being added. */
    struct affine to_world, to_stored, normals_to_stored;
};

/* primitive.c */
uint64_t gltf_count_triangles(struct gltf *gltf, json_object *primitive);
bool gltf_add_primitive(struct gltf *gltf, json_object *source, const struct instance *instance);

/* Frees a value of the gltf->materials table. */
void gltf_free_known_material(void *memory);

/* Records gltf->err as a note. The mesh is then shown as if it had no skin. */
void gltf_note_broken_skin(struct gltf *gltf);

/* vertex.c */
void gltf_choose_copy(struct primitive *primitive, size_t copy);
void gltf_add_vertex(struct draft *draft, const struct primitive *primitive, size_t index);
bool gltf_vertex_is_mirrored(const struct primitive *primitive, size_t index);

/* Whether every weight is a number, and is for a joint that the skin has. */
bool gltf_weights_are_valid(const struct primitive *primitive);
