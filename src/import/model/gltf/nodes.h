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
    uint32_t first_morph; /* its first morph target in the animation, with MOVED_WEIGHTS */

    struct affine to_world; /* in the rest pose */
    /* Into the space in which the node's vertices are stored. This equals to_world, except that an
     * animated scale of about zero counts as 1, so that a node which grows from nothing keeps its
     * shape. */
    struct affine to_stored;
    uint32_t mover;         /* the animated node, and joint, that carries it; 0 for none */
    struct affine to_mover; /* into the mover's own space */
};

struct gltf_nodes {
    GHashTable *by_source;
    GPtrArray *in_order; /* parents first; this array owns the nodes */
};

/* nodes.c. Call gltf_nodes_clear() even if this fails. */
bool gltf_nodes_read(struct gltf *gltf, struct gltf_nodes *nodes);
void gltf_nodes_clear(struct gltf_nodes *nodes);

/* Returns NULL if the node is not in the scene. */
struct gltf_node *gltf_node_at(struct gltf *gltf, const struct gltf_nodes *nodes,
                               json_object *index);

/* Works out the transforms, and gives the draft the nodes that move. */
void gltf_nodes_place(struct gltf *gltf, const struct gltf_nodes *nodes);

/* animation.c: gives the draft its channels, and then places the nodes. A broken animation is
 * noted, and the model stands still. */
void gltf_animate_nodes(struct gltf *gltf, const struct gltf_nodes *nodes);

/* lights.c: gives the draft its sun, once the nodes are placed. */
void gltf_read_lights(struct gltf *gltf, const struct gltf_nodes *nodes);
