#include "model/gltf/nodes.h"

#include <math.h>

#define DEPTH_MAX 1000
#define NO_SIZE 1e-3 /* animations use a scale below this to hide a node */

static void free_node(void *memory) {
    struct gltf_node *node = memory;
    if (node->weights)
        g_array_unref(node->weights);
    g_free(node);
}

static GArray *read_weights(struct gltf *gltf, json_object *source) {
    json_object *mesh = gltf_member(source, "mesh");
    mesh = mesh ? gltf_follow(gltf, "meshes", mesh) : NULL;
    guint count =
        (guint)gltf_length(gltf_member(gltf_at(gltf_member(mesh, "primitives"), 0), "targets"));
    if (count == 0)
        return NULL;
    GArray *weights = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), count);
    gltf_numbers(gltf_member(source, "weights") ? source : mesh, "weights",
                 (double *)(void *)weights->data, count);
    return weights;
}

static bool add(struct gltf *gltf, struct gltf_nodes *nodes, json_object *source,
                const struct gltf_node *parent, int depth) {
    if (!source)
        return false;
    if (g_hash_table_contains(nodes->by_source, source))
        return error_set(gltf->err,
                         "its nodes form a cycle, or a node has two parents; export it again");
    if (depth > DEPTH_MAX)
        return error_set(
            gltf->err,
            "its nodes are nested deeper than the limit of %d levels; flatten the hierarchy",
            DEPTH_MAX);
    struct gltf_node *node = g_new(struct gltf_node, 1);
    *node = (struct gltf_node){source, parent, .rotation[3] = 1, .scale = {1, 1, 1},
                               .weights = read_weights(gltf, source)};
    gltf_numbers(source, "translation", node->translation, 3);
    gltf_numbers(source, "rotation", node->rotation, 4);
    gltf_numbers(source, "scale", node->scale, 3);
    g_hash_table_insert(nodes->by_source, source, node);
    g_ptr_array_add(nodes->in_order, node);
    json_object *children = gltf_member(source, "children");
    for (size_t i = 0; i < gltf_length(children); i++)
        if (!add(gltf, nodes, gltf_follow(gltf, "nodes", gltf_at(children, i)), node, depth + 1))
            return false;
    return true;
}

/* For a file with no scene, adds every node that has no parent. */
static bool add_all(struct gltf *gltf, struct gltf_nodes *nodes) {
    json_object *all = gltf_member(gltf->root, "nodes");
    g_autoptr(GHashTable) has_parent = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < gltf_length(all); i++) {
        json_object *children = gltf_member(gltf_at(all, i), "children");
        for (size_t j = 0; j < gltf_length(children); j++)
            g_hash_table_add(has_parent, gltf_follow(gltf, "nodes", gltf_at(children, j)));
    }
    /* Any node that is left for the second pass hangs from a cycle, which add() then reports. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < gltf_length(all); i++) {
            json_object *node = gltf_at(all, i);
            if (node && !g_hash_table_contains(pass ? nodes->by_source : has_parent, node) &&
                !add(gltf, nodes, node, NULL, 0))
                return false;
        }
    }
    return true;
}

bool gltf_nodes_read(struct gltf *gltf, struct gltf_nodes *nodes) {
    *nodes = (struct gltf_nodes){g_hash_table_new(NULL, NULL),
                                 g_ptr_array_new_with_free_func(free_node)};
    json_object *chosen = gltf_member(gltf->root, "scene");
    json_object *scene = chosen ? gltf_follow(gltf, "scenes", chosen)
                                : gltf_at(gltf_member(gltf->root, "scenes"), 0);
    if (!scene)
        return !chosen && add_all(gltf, nodes);
    json_object *roots = gltf_member(scene, "nodes");
    for (size_t i = 0; i < gltf_length(roots); i++)
        if (!add(gltf, nodes, gltf_follow(gltf, "nodes", gltf_at(roots, i)), NULL, 0))
            return false;
    return true;
}

void gltf_nodes_clear(struct gltf_nodes *nodes) {
    g_hash_table_unref(nodes->by_source);
    g_ptr_array_unref(nodes->in_order);
}

struct gltf_node *gltf_node_at(struct gltf *gltf, const struct gltf_nodes *nodes,
                               json_object *index) {
    return g_hash_table_lookup(nodes->by_source, gltf_follow(gltf, "nodes", index));
}

static struct affine local_transform(const struct gltf_node *node) {
    double cells[16] = {[0] = 1, [5] = 1, [10] = 1};
    gltf_numbers(node->source, "matrix", cells, 16);
    return gltf_member(node->source, "matrix") && !(node->moved & MOVED_POSE)
               ? affine_from_columns(cells)
               : affine_from_pose(node->translation, node->rotation, node->scale);
}

/* Each of the animation's nodes has a joint with the same index, for the rigid meshes that the node
 * carries. */
static void add_mover(struct draft_animation *animation, const struct gltf_node *parent,
                      struct gltf_node *node) {
    struct animation_node mover = {.parent = parent->mover,
                                   .to_parent = affine_to_rows(parent->to_mover)};
    for (int i = 0; i < 3; i++) {
        mover.rest.translation[i] = (float)node->translation[i];
        mover.rest.scale[i] = (float)node->scale[i];
    }
    for (int i = 0; i < 4; i++)
        mover.rest.rotation[i] = (float)node->rotation[i];
    struct draft_joint joint = {.node = node->mover = animation->nodes->len};
    affine_invert(&node->to_stored, &joint.to_node);
    node->to_mover = affine_identity;
    g_array_append_val(animation->nodes, mover);
    g_array_append_val(animation->joints, joint);
}

void gltf_nodes_place(struct gltf *gltf, const struct gltf_nodes *nodes) {
    struct draft_animation *animation = &gltf->draft->animation;
    bool is_animated = animation->channels->len > 0;
    struct gltf_node root = {.rotation[3] = 1,
                             .scale = {1, 1, 1},
                             .to_world = affine_identity,
                             .to_stored = affine_identity,
                             .to_mover = affine_identity};
    if (is_animated)
        add_mover(animation, &root, &root);
    for (guint i = 0; i < nodes->in_order->len; i++) {
        struct gltf_node *node = nodes->in_order->pdata[i];
        const struct gltf_node *parent = node->parent ? node->parent : &root;
        struct affine local = local_transform(node);
        node->to_world = affine_multiply(parent->to_world, local);
        node->to_stored = affine_multiply(parent->to_stored, local);
        node->to_mover = affine_multiply(parent->to_mover, local);
        node->mover = parent->mover;
        if (!is_animated || !(node->moved & MOVED_POSE))
            continue;
        double scale[3];
        for (int axis = 0; axis < 3; axis++)
            scale[axis] = fabs(node->scale[axis]) < NO_SIZE ? 1 : node->scale[axis];
        node->to_stored = affine_multiply(
            parent->to_stored, affine_from_pose(node->translation, node->rotation, scale));
        add_mover(animation, parent, node);
    }
}
