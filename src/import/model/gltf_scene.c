/* The node tree of the default scene, in its rest pose. All in double precision. */
#include <string.h>

#include "import/model/gltf.h"

#define DEPTH_MAX 1000

struct placed_node {
    json_object *node;
    struct affine to_world;
};

struct tree {
    struct gltf *gltf;
    GHashTable *by_node;
    GPtrArray *in_order; /* owns them */
};

static const struct affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static struct affine multiply(const struct affine *a, const struct affine *b) {
    struct affine product = {0};
    for (int row = 0; row < 3; row++) {
        product.m[row][3] = a->m[row][3];
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 3; i++)
                product.m[row][column] += a->m[row][i] * b->m[i][column];
    }
    return product;
}

static struct affine from_columns(const double cells[16]) {
    struct affine result;
    for (int cell = 0; cell < 12; cell++)
        result.m[cell / 4][cell % 4] = cells[cell % 4 * 4 + cell / 4];
    return result;
}

static struct affine local_transform(json_object *node) {
    double cells[16] = {[0] = 1, [5] = 1, [10] = 1}, t[3] = {0}, q[4] = {0, 0, 0, 1},
           s[3] = {1, 1, 1};
    gltf_numbers(node, "matrix", cells, 16);
    if (gltf_member(node, "matrix"))
        return from_columns(cells);
    gltf_numbers(node, "translation", t, 3);
    gltf_numbers(node, "rotation", q, 4);
    gltf_numbers(node, "scale", s, 3);
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    double k = norm > 0 ? 2 / norm : 0;
    return (struct affine){{
        {s[0] * (1 - k * (y * y + z * z)), s[1] * k * (x * y - z * w), s[2] * k * (x * z + y * w),
         t[0]},
        {s[0] * k * (x * y + z * w), s[1] * (1 - k * (x * x + z * z)), s[2] * k * (y * z - x * w),
         t[1]},
        {s[0] * k * (x * z - y * w), s[1] * k * (y * z + x * w), s[2] * (1 - k * (x * x + y * y)),
         t[2]},
    }};
}

static bool place(struct tree *tree, json_object *node, const struct affine *parent, int depth) {
    struct error *err = tree->gltf->err;
    if (!node)
        return false;
    if (g_hash_table_contains(tree->by_node, node))
        return error_set(err, "its nodes form a cycle, or one has two parents; export it again");
    if (depth > DEPTH_MAX)
        return error_set(err, "its nodes are over the limit of %d deep", DEPTH_MAX);
    struct placed_node *placed = g_new(struct placed_node, 1);
    struct affine local = local_transform(node);
    *placed = (struct placed_node){node, multiply(parent, &local)};
    g_hash_table_insert(tree->by_node, node, placed);
    g_ptr_array_add(tree->in_order, placed);
    json_object *children = gltf_member(node, "children");
    for (size_t i = 0; i < gltf_length(children); i++)
        if (!place(tree, gltf_follow(tree->gltf, "nodes", gltf_at(children, i)), &placed->to_world,
                   depth + 1))
            return false;
    return true;
}

/* For a file with no scene: every node that is nobody's child. */
static bool place_all(struct tree *tree) {
    json_object *nodes = gltf_member(tree->gltf->root, "nodes");
    g_autoptr(GHashTable) has_parent = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < gltf_length(nodes); i++) {
        json_object *children = gltf_member(gltf_at(nodes, i), "children");
        for (size_t j = 0; j < gltf_length(children); j++)
            g_hash_table_add(has_parent, gltf_follow(tree->gltf, "nodes", gltf_at(children, j)));
    }
    /* What is left for the second pass hangs in a cycle, which placing it reports. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < gltf_length(nodes); i++) {
            json_object *node = gltf_at(nodes, i);
            if (node && !g_hash_table_contains(pass ? tree->by_node : has_parent, node) &&
                !place(tree, node, &identity, 0))
                return false;
        }
    }
    return true;
}

static bool place_scene(struct tree *tree) {
    struct gltf *gltf = tree->gltf;
    json_object *chosen = gltf_member(gltf->root, "scene");
    json_object *scene = chosen ? gltf_follow(gltf, "scenes", chosen)
                                : gltf_at(gltf_member(gltf->root, "scenes"), 0);
    if (!scene)
        return !chosen && place_all(tree);
    json_object *roots = gltf_member(scene, "nodes");
    for (size_t i = 0; i < gltf_length(roots); i++)
        if (!place(tree, gltf_follow(gltf, "nodes", gltf_at(roots, i)), &identity, 0))
            return false;
    return true;
}

static bool pose_joints(struct tree *tree, json_object *skin, GArray *matrices) {
    json_object *joints = gltf_member(skin, "joints");
    struct accessor unbind;
    bool ok = accessor_open(tree->gltf, gltf_member(skin, "inverseBindMatrices"), &unbind);
    for (size_t i = 0; ok && i < gltf_length(joints); i++) {
        double cells[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (i < unbind.count)
            accessor_read(&unbind, i, cells, 16);
        struct affine matrix = from_columns(cells);
        const struct placed_node *joint = g_hash_table_lookup(
            tree->by_node, gltf_follow(tree->gltf, "nodes", gltf_at(joints, i)));
        /* With its skeleton outside the scene, a skin stays as it was bound. */
        matrix = joint ? multiply(&joint->to_world, &matrix) : identity;
        g_array_append_val(matrices, matrix);
    }
    accessor_close(&unbind);
    return ok;
}

static bool add_mesh(struct tree *tree, const struct placed_node *placed, json_object *mesh) {
    struct gltf *gltf = tree->gltf;
    json_object *skin = gltf_member(placed->node, "skin"),
                *weights = gltf_member(placed->node, "weights");
    g_autoptr(GArray) joints = g_array_new(FALSE, FALSE, sizeof(struct affine));
    if (skin && !((skin = gltf_follow(gltf, "skins", skin)) && pose_joints(tree, skin, joints)))
        return false;
    struct instance instance = {placed->to_world, weights ? weights : gltf_member(mesh, "weights"),
                                (struct affine *)(void *)joints->data, joints->len};
    json_object *primitives = gltf_member(mesh, "primitives");
    for (size_t i = 0; i < gltf_length(primitives); i++)
        if (!gltf_add_primitive(gltf, gltf_at(primitives, i), &instance))
            return false;
    return true;
}

bool gltf_add_scene(struct gltf *gltf) {
    g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new_with_free_func(g_free);
    struct tree tree = {gltf, by_node, in_order};
    bool ok = place_scene(&tree);
    /* The first pass only counts, so that too much is refused before any of it is read. */
    uint64_t triangles = 0;
    for (int pass = 0; ok && pass < 2; pass++) {
        for (guint i = 0; ok && i < in_order->len && triangles <= MODEL_TRIANGLES_MAX; i++) {
            const struct placed_node *placed = in_order->pdata[i];
            json_object *mesh = gltf_member(placed->node, "mesh");
            if (!mesh || !(ok = (mesh = gltf_follow(gltf, "meshes", mesh)) != NULL))
                continue;
            json_object *primitives = gltf_member(mesh, "primitives");
            for (size_t j = 0; pass == 0 && j < gltf_length(primitives); j++) {
                uint64_t count = gltf_count_triangles(gltf, gltf_at(primitives, j));
                triangles += MIN_OF(count, MODEL_TRIANGLES_MAX + 1);
            }
            ok = pass == 0 || add_mesh(&tree, placed, mesh);
        }
        ok = ok && draft_allow_triangles(triangles, 0, gltf->err);
    }
    return ok;
}
