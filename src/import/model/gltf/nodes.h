/* The node tree of the default scene, and the part of it that the chosen animation moves. */
#pragma once

#include "model/gltf/gltf.h"

enum {
    MOVED_POSE = 1,
    MOVED_WEIGHTS = 2
};

struct gltf_node {
    json_object *source;
    const struct gltf_node *parent; /* or NULL */
    double translation[3], rotation[4], scale[3];
    GArray *weights; /* of its mesh's morph targets, as doubles */
    unsigned moved;
    uint32_t first_morph; /* among the animation's, if its weights are moved */

    struct affine to_world; /* at rest */
    /* The same, but a node that grows from nothing has a size. Its vertices are put there. */
    struct affine to_stored;
    uint32_t mover;         /* the animation's node, and joint, that carries it; 0 for none */
    struct affine to_mover; /* into that node's own space */
};

struct gltf_nodes {
    GHashTable *by_source;
    GPtrArray *in_order; /* parents first; it owns them */
};

/* nodes.c. Call gltf_nodes_clear() either way. */
bool gltf_nodes_read(struct gltf *gltf, struct gltf_nodes *nodes);
void gltf_nodes_clear(struct gltf_nodes *nodes);

/* NULL if it is not in the scene. */
struct gltf_node *gltf_node_at(struct gltf *gltf, const struct gltf_nodes *nodes,
                               json_object *index);

/* Works out the transforms, and gives the draft the nodes that move. */
void gltf_nodes_place(struct gltf *gltf, const struct gltf_nodes *nodes);

/* animation.c: gives the draft its channels and then places the nodes. One that is broken is
 * noted, and the model stands still. */
void gltf_animate_nodes(struct gltf *gltf, const struct gltf_nodes *nodes);

/* lights.c: gives the draft its sun, once the nodes are placed. */
void gltf_read_lights(struct gltf *gltf, const struct gltf_nodes *nodes);
