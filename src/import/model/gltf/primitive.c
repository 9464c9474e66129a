#include "model/gltf/primitive.h"

#include "model/gltf/draco.h"

#define DELTAS_MAX 1500000 /* 42 MB */

enum topology {
    TRIANGLE_LIST = 4,
    TRIANGLE_STRIP,
    TRIANGLE_FAN,
};

struct triangles {
    struct accessor indices;
    enum topology topology;
};

static uint64_t triangles_in(double topology, uint64_t corners) {
    if (topology == TRIANGLE_STRIP || topology == TRIANGLE_FAN)
        return corners > 2 ? corners - 2 : 0;
    return topology == TRIANGLE_LIST ? corners / 3 : 0;
}

uint64_t gltf_count_triangles(struct gltf *gltf, json_object *primitive) {
    json_object *position = gltf_member(gltf_member(primitive, "attributes"), "POSITION");
    json_object *indices = gltf_member(primitive, "indices");
    json_object *counted = gltf_follow(gltf, "accessors", indices ? indices : position);
    /* A bad accessor index counts as one triangle, so that the primitive is read and the error is
     * reported. */
    return triangles_in(gltf_number(primitive, "mode", TRIANGLE_LIST),
                        !position ? 0
                        : counted ? gltf_count(counted, "count")
                                  : 3);
}

static bool open_from_draco(struct gltf *gltf, const struct draco_mesh *mesh, json_object *index,
                            json_object *id, struct accessor *accessor) {
    if (!accessor_describe(gltf, index, accessor))
        return false;
    /* Use the decoded vertex count, as files often declare a different count. */
    accessor->count = draco_vertex_count(mesh);
    accessor->type = GLTF_FLOAT;
    accessor->stride = sizeof(float) * (size_t)accessor->components;
    accessor->data = accessor->owned = g_malloc_n(accessor->count + 1, accessor->stride);
    return draco_copy_attribute(mesh, (uint32_t)json_object_get_int(id), accessor->components,
                                accessor->owned) ||
           gltf_damaged(gltf, "a Draco attribute is missing");
}

void gltf_note_broken_skin(struct gltf *gltf) {
    struct draft *draft = gltf->draft;
    result_go_without(draft->files.result, gltf->err);
    result_note(draft->files.result, draft->files.model_path,
                "a mesh does not bend, as its skin is broken: %s", gltf->err->text);
}

static bool open_stream(struct gltf *gltf, json_object *source, const struct draco_mesh *mesh,
                        const char *name, struct accessor *accessor) {
    json_object *index = gltf_member(gltf_member(source, "attributes"), name);
    json_object *id = gltf_member(
        gltf_member(gltf_extension(source, "KHR_draco_mesh_compression"), "attributes"), name);
    return id && index ? open_from_draco(gltf, mesh, index, id, accessor)
                       : accessor_open(gltf, index, accessor);
}

static bool is_long_enough(struct gltf *gltf, const struct primitive *primitive,
                           const struct accessor *accessor) {
    return !accessor->data || accessor->count >= primitive->streams[POSITION].count ||
           gltf_damaged(gltf, "its attributes differ in length");
}

static void open_skin(struct gltf *gltf, json_object *source, const struct draco_mesh *mesh,
                      struct primitive *primitive) {
    if (!primitive->instance->skin || !gltf_member(gltf_member(source, "attributes"), "JOINTS_0"))
        return;
    primitive->is_skinned =
        open_stream(gltf, source, mesh, "JOINTS_0", &primitive->streams[JOINTS]) &&
        open_stream(gltf, source, mesh, "WEIGHTS_0", &primitive->streams[WEIGHTS]) &&
        (gltf_weights_are_valid(primitive) ||
         error_set(gltf->err, "a weight is missing, is not a number, or is for a joint that does "
                              "not exist; export it again"));
    if (!primitive->is_skinned)
        gltf_note_broken_skin(gltf);
    if (gltf_member(gltf_member(source, "attributes"), "JOINTS_1"))
        result_remark(gltf->draft->files.result,
                      "left out: the weights of more than four joints for a vertex");
}

static bool open_morphs(struct gltf *gltf, json_object *source, struct primitive *primitive) {
    const struct gltf_node *node = primitive->instance->node;
    json_object *targets = gltf_member(source, "targets");
    for (guint i = 0; node->weights && i < MIN(gltf_length(targets), node->weights->len); i++) {
        if (!(node->moved & MOVED_WEIGHTS) && g_array_index(node->weights, double, i) == 0)
            continue;
        g_array_append_vals(primitive->morphs, &(struct morph){.number = i}, 1);
        struct morph *morph =
            &g_array_index(primitive->morphs, struct morph, primitive->morphs->len - 1);
        if (!accessor_open(gltf, gltf_member(gltf_at(targets, i), "POSITION"), &morph->position) ||
            !accessor_open(gltf, gltf_member(gltf_at(targets, i), "NORMAL"), &morph->normal) ||
            !is_long_enough(gltf, primitive, &morph->position) ||
            !is_long_enough(gltf, primitive, &morph->normal))
            return false;
    }
    return true;
}

static bool open_attributes(struct gltf *gltf, json_object *source, const struct draco_mesh *mesh,
                            bool needs_tangents, struct primitive *primitive) {
    char texcoords[2][24];
    for (int i = 0; i < 2; i++)
        text_format(texcoords[i], sizeof texcoords[i], "TEXCOORD_%d", primitive->mapping.sets[i]);
    const char *names[] = {"POSITION", "NORMAL",     needs_tangents ? "TANGENT" : "",
                           "COLOR_0",  texcoords[0], texcoords[1]};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (!open_stream(gltf, source, mesh, names[i], &primitive->streams[i]) ||
            !is_long_enough(gltf, primitive, &primitive->streams[i]))
            return false;
    open_skin(gltf, source, mesh, primitive);
    return open_morphs(gltf, source, primitive);
}

static bool open_streams(struct gltf *gltf, json_object *source, bool needs_tangents,
                         struct primitive *primitive, struct triangles *triangles) {
    json_object *packed = gltf_extension(source, "KHR_draco_mesh_compression");
    if (!packed)
        return accessor_open(gltf, gltf_member(source, "indices"), &triangles->indices) &&
               open_attributes(gltf, source, NULL, needs_tangents, primitive);
    size_t size;
    const uint8_t *bytes = gltf_view(gltf, gltf_member(packed, "bufferView"), &size, NULL);
    struct draco_mesh *mesh = bytes ? draco_decode(bytes, size) : NULL;
    if (!mesh)
        return bytes && gltf_damaged(gltf, "bad Draco data");
    size_t corners = 3 * draco_triangle_count(mesh);
    uint32_t *indices = g_new(uint32_t, corners + 1);
    draco_copy_indices(mesh, indices);
    *triangles = (struct triangles){
        {(uint8_t *)indices, corners, 4, 1, GLTF_UNSIGNED_INT, 1, indices}, TRIANGLE_LIST};
    bool ok =
        draft_allow_triangles(
            (gltf->draft->indices->len + (uint64_t)corners * primitive->instance->copy_count) / 3,
            0, gltf->err) &&
        open_attributes(gltf, source, mesh, needs_tangents, primitive);
    draco_free(mesh);
    return ok;
}

/* ---- Materials. The draft has a copy for each way in which the triangles move. ---- */

struct known_material {
    struct draft_material material;
    struct mapping mapping;
    GHashTable *copies; /* each copy's index in the draft, keyed by how it moves */
};

void gltf_free_known_material(void *memory) {
    g_hash_table_unref(((struct known_material *)memory)->copies);
    g_free(memory);
}

static struct known_material *find_material(struct gltf *gltf, json_object *index) {
    json_object *source = index ? gltf_follow(gltf, "materials", index) : NULL;
    if (index && !source)
        return NULL;
    struct known_material *known = g_hash_table_lookup(gltf->materials, source);
    if (known)
        return known;
    known = g_new(struct known_material, 1);
    known->copies = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, g_free);
    g_hash_table_insert(gltf->materials, source, known);
    return gltf_read_material(gltf, source, &known->material, &known->mapping) ? known : NULL;
}

static void choose_material(struct gltf *gltf, struct known_material *known,
                            struct primitive *primitive) {
    const struct gltf_node *node = primitive->instance->node;
    primitive->is_deformed = (primitive->is_skinned && primitive->instance->skin->moves) ||
                             (node->moved & MOVED_WEIGHTS && primitive->morphs->len > 0);
    struct draft_material material = known->material;
    material.motion = primitive->is_deformed           ? PART_DEFORMED
                      : draft_is_animated(gltf->draft) ? PART_RIGID
                                                       : PART_STILL;
    material.joint = material.motion == PART_RIGID && !primitive->is_skinned ? node->mover : 0;
    material.is_bare = gltf->is_bare_scan && !primitive->streams[COLOR].data;
    material.flat.metal = gltf->is_bare_scan ? 0 : material.flat.metal;
    int way = (int)(material.joint * 8 + material.motion * 2 + material.is_bare);
    const uint32_t *copy = g_hash_table_lookup(known->copies, &way);
    primitive->material = copy ? *copy : draft_add_material(gltf->draft, &material);
    /* Each transparent primitive gets its own copy, so that the primitives can be sorted by
     * depth. */
    if (!copy &&
        (!material_is_see_through(&material.flat) || primitive->material > MODEL_PARTS_MAX / 16))
        g_hash_table_insert(known->copies, g_memdup2(&way, sizeof way),
                            g_memdup2(&primitive->material, sizeof(uint32_t)));
}

/* ---- Triangles ---- */

static size_t corner_of(enum topology topology, size_t triangle, size_t corner) {
    if (topology == TRIANGLE_STRIP)
        return triangle + (corner == 0 || triangle % 2 == 0 ? corner : 3 - corner);
    if (topology == TRIANGLE_FAN)
        return corner == 0 ? 0 : triangle + corner;
    return 3 * triangle + corner;
}

static bool deltas_fit(struct draft_animation *animation) {
    if (animation->deltas->len > DELTAS_MAX)
        text_format(
            animation->too_heavy, sizeof animation->too_heavy,
            "its morph targets move over %d vertices in all; export it with fewer morph targets",
            DELTAS_MAX);
    return !animation->too_heavy[0];
}

static bool add_triangles(struct gltf *gltf, const struct primitive *primitive,
                          const struct triangles *triangles) {
    struct draft *draft = gltf->draft;
    size_t vertices = primitive->streams[POSITION].count;
    size_t count = (size_t)triangles_in(
        triangles->topology, triangles->indices.data ? triangles->indices.count : vertices);
    /* Many small primitives may share one large vertex array, which must not be copied whole for
     * each primitive. */
    bool by_corner = vertices > 3 * count;
    uint32_t base = draft->vertices->len;
    for (size_t i = 0; !by_corner && i < vertices && deltas_fit(&draft->animation); i++)
        gltf_add_vertex(draft, primitive, i);
    for (size_t triangle = 0; triangle < count && deltas_fit(&draft->animation); triangle++) {
        uint32_t corners[3];
        double index = 0;
        for (size_t i = 0; i < 3; i++) {
            size_t place = corner_of(triangles->topology, triangle, i);
            index = (double)place;
            accessor_read(&triangles->indices, place, &index, 1);
            if (!(index >= 0 && index < (double)vertices))
                return error_set(gltf->err, "an index is out of range; export it again");
            corners[i] = by_corner ? draft->vertices->len : base + (uint32_t)index;
            if (by_corner)
                gltf_add_vertex(draft, primitive, (size_t)index);
        }
        bool flip = gltf_vertex_is_mirrored(primitive, (size_t)index);
        draft_add_triangle(draft, corners[0], corners[1 + flip], corners[2 - flip]);
    }
    return true;
}

static void clear_morph(void *memory) {
    struct morph *morph = memory;
    accessor_close(&morph->position);
    accessor_close(&morph->normal);
}

bool gltf_add_primitive(struct gltf *gltf, json_object *source, const struct instance *instance) {
    if (gltf_count_triangles(gltf, source) == 0)
        return true;
    struct known_material *known = find_material(gltf, gltf_member(source, "material"));
    if (!known)
        return false;
    g_autoptr(GArray) morphs = g_array_new(FALSE, FALSE, sizeof(struct morph));
    g_array_set_clear_func(morphs, clear_morph);
    struct primitive primitive = {
        .instance = instance, .mapping = known->mapping, .morphs = morphs};
    struct triangles triangles = {.topology =
                                      (enum topology)gltf_number(source, "mode", TRIANGLE_LIST)};
    bool ok = open_streams(gltf, source, known->material.flat.maps[MAP_NORMAL].texture >= 0,
                           &primitive, &triangles);
    if (ok)
        choose_material(gltf, known, &primitive);
    for (size_t copy = 0; ok && copy < instance->copy_count; copy++) {
        gltf_choose_copy(&primitive, copy);
        ok = add_triangles(gltf, &primitive, &triangles);
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        accessor_close(&primitive.streams[i]);
    accessor_close(&triangles.indices);
    return ok;
}
