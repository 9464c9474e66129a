/* Adds the meshes of the default scene, with their skins and their GPU instances. */
#include <math.h>

#include "model/gltf/nodes.h"
#include "model/gltf/primitive.h"

#define DETAILED_FROM_TRIANGLES 2000

struct scene {
    struct gltf *gltf;
    struct gltf_nodes nodes;
    GHashTable *skins; /* by their JSON objects */
};

static void free_skin(void *memory) {
    struct skin *skin = memory;
    if (skin)
        g_free(skin->at_rest);
    g_free(skin);
}

static bool read_joint(struct scene *scene, json_object *index, const struct accessor *inverse_bind,
                       size_t number, struct skin *skin, struct draft_joint *joint) {
    double cells[16] = {[0] = 1, [5] = 1, [10] = 1}, sum = 0;
    accessor_read(inverse_bind, number, cells, 16);
    for (int i = 0; i < 16; i++)
        sum += cells[i];
    if (!gltf_follow(scene->gltf, "nodes", index))
        return false;
    /* If its skeleton is outside the scene, a skin stays in its bind pose. */
    const struct gltf_node *node = gltf_node_at(scene->gltf, &scene->nodes, index);
    struct affine matrix = affine_from_columns(cells);
    skin->at_rest[number] = node ? affine_multiply(node->to_world, matrix) : affine_identity;
    *joint = (struct draft_joint){node ? node->mover : 0,
                                  node ? affine_multiply(node->to_mover, matrix) : affine_identity};
    if (node && number == 0)
        skin->to_stored = affine_multiply(node->to_stored, matrix);
    skin->moves |= joint->node > 0;
    return isfinite(sum) ||
           error_set(scene->gltf->err, "a matrix is NaN or infinite; export it again");
}

/* The vertices of an animated skin are stored in the bind pose, transformed by the first joint, so
 * that they have about the size and position of the rest of the model. */
static struct skin *read_skin(struct scene *scene, json_object *source) {
    struct gltf *gltf = scene->gltf;
    GArray *all = gltf->draft->animation.joints;
    json_object *joints = gltf_member(source, "joints");
    struct skin *skin = g_new(struct skin, 1);
    size_t count = gltf_length(joints);
    *skin = (struct skin){g_new(struct affine, count + 1), count, all->len, affine_identity, false};
    g_autofree struct draft_joint *own = g_new(struct draft_joint, count + 1);
    struct accessor inverse_bind;
    bool ok =
        accessor_open(gltf, gltf_member(source, "inverseBindMatrices"), &inverse_bind) &&
        ((count > 0 &&
          (!inverse_bind.data || (inverse_bind.count >= count && inverse_bind.components == 16))) ||
         error_set(gltf->err, "its joints and their matrices differ in number; export it again"));
    for (size_t i = 0; ok && i < count; i++)
        ok = read_joint(scene, gltf_at(joints, i), &inverse_bind, i, skin, &own[i]);
    accessor_close(&inverse_bind);
    if (!ok) {
        free_skin(skin);
        return NULL;
    }
    struct affine from_stored;
    if (!affine_invert(&skin->to_stored, &from_stored))
        skin->to_stored = from_stored = affine_identity;
    for (size_t i = 0; draft_is_animated(gltf->draft) && i < count; i++) {
        own[i].to_node = affine_multiply(own[i].to_node, from_stored);
        g_array_append_val(all, own[i]);
    }
    return skin;
}

static const struct skin *skin_of(struct scene *scene, const struct gltf_node *node) {
    json_object *index = gltf_member(node->source, "skin");
    json_object *source = index ? gltf_follow(scene->gltf, "skins", index) : NULL;
    struct skin *skin = g_hash_table_lookup(scene->skins, source);
    if (source && !g_hash_table_contains(scene->skins, source))
        g_hash_table_insert(scene->skins, source, skin = read_skin(scene, source));
    else if (source || !index)
        return skin;
    if (!skin)
        gltf_note_broken_skin(scene->gltf);
    return skin;
}

static json_object *copies_of(const struct gltf_node *node, int which) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    return gltf_member(
        gltf_member(gltf_extension(node->source, "EXT_mesh_gpu_instancing"), "attributes"),
        names[which]);
}

static uint64_t count_copies(struct gltf *gltf, const struct gltf_node *node) {
    for (int i = 0; i < 3; i++)
        if (copies_of(node, i))
            return gltf_count(gltf_follow(gltf, "accessors", copies_of(node, i)), "count");
    return 1;
}

static bool add_mesh(struct scene *scene, const struct gltf_node *node, json_object *mesh) {
    struct gltf *gltf = scene->gltf;
    struct instance instance = {node, skin_of(scene, node),
                                .copy_count =
                                    (size_t)MIN_OF(count_copies(gltf, node), MODEL_TRIANGLES_MAX)};
    bool ok = true;
    for (int i = 0; ok && i < 3; i++)
        ok = accessor_open(gltf, copies_of(node, i), &instance.copies[i]) &&
             (!instance.copies[i].data || instance.copies[i].count == instance.copy_count ||
              gltf_damaged(gltf, "its instances differ in number"));
    json_object *primitives = gltf_member(mesh, "primitives");
    for (size_t i = 0; ok && i < gltf_length(primitives) && !gltf->draft->animation.too_heavy[0];
         i++)
        ok = gltf_add_primitive(gltf, gltf_at(primitives, i), &instance);
    for (int i = 0; i < 3; i++)
        accessor_close(&instance.copies[i]);
    return ok;
}

/* Counts the triangles first, so that a model with too many is refused before any of them is
 * read. */
static bool count_triangles(struct scene *scene) {
    struct gltf *gltf = scene->gltf;
    uint64_t triangles = 0, most = 0;
    for (guint i = 0; i < scene->nodes.in_order->len && triangles <= MODEL_TRIANGLES_MAX; i++) {
        const struct gltf_node *node = scene->nodes.in_order->pdata[i];
        json_object *mesh = gltf_member(node->source, "mesh");
        if (mesh && !(mesh = gltf_follow(gltf, "meshes", mesh)))
            return false;
        json_object *primitives = gltf_member(mesh, "primitives");
        uint64_t copies = count_copies(gltf, node);
        for (size_t j = 0; j < gltf_length(primitives) && triangles <= MODEL_TRIANGLES_MAX; j++) {
            uint64_t count = gltf_count_triangles(gltf, gltf_at(primitives, j));
            triangles +=
                MIN_OF(count, MODEL_TRIANGLES_MAX + 1) * MIN_OF(copies, MODEL_TRIANGLES_MAX + 1);
            most = MAX_OF(most, count);
        }
    }
    /* A simple shape with no material gets glTF's default material, as in other viewers. A detailed
     * mesh with no material is treated as a scan. */
    gltf->is_bare_scan =
        gltf_length(gltf_member(gltf->root, "materials")) == 0 && most >= DETAILED_FROM_TRIANGLES;
    gltf->draft->is_low_poly =
        most < DETAILED_FROM_TRIANGLES && !gltf->draft->request->model.is_for_phong;
    return draft_allow_triangles(triangles, 0, gltf->err);
}

bool gltf_add_scene(struct gltf *gltf) {
    g_autoptr(GHashTable) skins = g_hash_table_new_full(NULL, NULL, NULL, free_skin);
    struct scene scene = {.gltf = gltf, .skins = skins};
    bool ok = gltf_nodes_read(gltf, &scene.nodes) && count_triangles(&scene);
    if (ok) {
        gltf_animate_nodes(gltf, &scene.nodes);
        gltf_read_lights(gltf, &scene.nodes);
    }
    for (guint i = 0; ok && i < scene.nodes.in_order->len && !gltf->draft->animation.too_heavy[0];
         i++) {
        const struct gltf_node *node = scene.nodes.in_order->pdata[i];
        json_object *mesh = gltf_member(node->source, "mesh");
        ok = !mesh || add_mesh(&scene, node, gltf_follow(gltf, "meshes", mesh));
    }
    gltf_nodes_clear(&scene.nodes);
    return ok;
}
