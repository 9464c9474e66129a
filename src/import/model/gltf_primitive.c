/* One primitive, posed and added to the draft. */
#include <string.h>

#include "import/model/draco.h"
#include "import/model/gltf.h"

#define MORPHS_MAX 8

enum topology {
    TRIANGLE_LIST = 4,
    TRIANGLE_STRIP,
    TRIANGLE_FAN,
};

enum stream {
    POSITION,
    NORMAL,
    COLOR,
    JOINTS,
    WEIGHTS,
    TEXEL,
    FIRST_MORPH,
    STREAM_COUNT = FIRST_MORPH + MORPHS_MAX,
};

struct primitive {
    const struct instance *instance;
    struct surface surface;
    struct accessor streams[STREAM_COUNT], indices;
    double morph_weights[MORPHS_MAX];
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
    /* A bad index counts for one, so that reading it gives the error. */
    return triangles_in(gltf_number(primitive, "mode", TRIANGLE_LIST),
                        !position ? 0
                        : counted ? gltf_count(counted, "count")
                                  : 3);
}

static bool open_from_draco(struct gltf *gltf, const struct draco_mesh *mesh, json_object *index,
                            json_object *id, struct accessor *accessor) {
    if (!accessor_describe(gltf, index, accessor))
        return false;
    /* The decoded count is the true one: files often declare another. */
    accessor->count = draco_vertex_count(mesh);
    accessor->type = GLTF_FLOAT;
    accessor->stride = sizeof(float) * (size_t)accessor->components;
    accessor->data = accessor->owned = g_malloc_n(accessor->count + 1, accessor->stride);
    return draco_copy_attribute(mesh, (uint32_t)json_object_get_int(id), accessor->components,
                                accessor->owned) ||
           gltf_damaged(gltf, "a Draco attribute is missing");
}

static bool open_attributes(struct gltf *gltf, json_object *source, const struct draco_mesh *mesh,
                            struct primitive *primitive) {
    char texel_name[24];
    text_format(texel_name, sizeof texel_name, "TEXCOORD_%d", primitive->surface.texel_set);
    const char *names[] = {"POSITION", "NORMAL", "COLOR_0", "JOINTS_0", "WEIGHTS_0", texel_name};
    json_object *ids =
        gltf_member(gltf_extension(source, "KHR_draco_mesh_compression"), "attributes");
    for (int i = 0; i < FIRST_MORPH; i++) {
        json_object *index = gltf_member(gltf_member(source, "attributes"), names[i]);
        json_object *id = gltf_member(ids, names[i]);
        if (!(id && index ? open_from_draco(gltf, mesh, index, id, &primitive->streams[i])
                          : accessor_open(gltf, index, &primitive->streams[i])))
            return false;
    }
    json_object *targets = gltf_member(source, "targets");
    for (size_t i = 0, used = 0; i < gltf_length(targets) && used < MORPHS_MAX; i++) {
        double weight = json_object_get_double(gltf_at(primitive->instance->weights, i));
        if (weight == 0)
            continue;
        primitive->morph_weights[used] = weight;
        if (!accessor_open(gltf, gltf_member(gltf_at(targets, i), "POSITION"),
                           &primitive->streams[FIRST_MORPH + used++]))
            return false;
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        if (primitive->streams[i].data &&
            primitive->streams[i].count < primitive->streams[POSITION].count)
            return gltf_damaged(gltf, "its attributes differ in length");
    return true;
}

static bool open_streams(struct gltf *gltf, json_object *source, struct primitive *primitive) {
    json_object *packed = gltf_extension(source, "KHR_draco_mesh_compression");
    if (!packed)
        return accessor_open(gltf, gltf_member(source, "indices"), &primitive->indices) &&
               open_attributes(gltf, source, NULL, primitive);
    size_t size;
    const uint8_t *bytes = gltf_view(gltf, gltf_member(packed, "bufferView"), &size, NULL);
    struct draco_mesh *mesh = bytes ? draco_decode(bytes, size) : NULL;
    if (!mesh)
        return bytes && gltf_damaged(gltf, "bad Draco data");
    size_t corners = 3 * draco_triangle_count(mesh);
    uint32_t *indices = g_new(uint32_t, corners + 1);
    draco_copy_indices(mesh, indices);
    primitive->indices =
        (struct accessor){(uint8_t *)indices, corners, 4, 1, GLTF_UNSIGNED_INT, 1, indices};
    primitive->topology = TRIANGLE_LIST;
    bool ok = draft_allow_triangles((gltf->draft->indices->len + corners) / 3, 0, gltf->err) &&
              open_attributes(gltf, source, mesh, primitive);
    draco_free(mesh);
    return ok;
}

/* A skinned vertex follows its joints, and its own node counts for nothing. */
static struct affine transform_of(const struct primitive *primitive, size_t index) {
    const struct instance *instance = primitive->instance;
    double joints[4] = {0}, weights[4] = {0}, total = 0;
    if (instance->joints && primitive->streams[JOINTS].data) {
        accessor_read(&primitive->streams[JOINTS], index, joints, 4);
        accessor_read(&primitive->streams[WEIGHTS], index, weights, 4);
    }
    for (int i = 0; i < 4; i++) {
        weights[i] = joints[i] >= 0 && joints[i] < (double)instance->joint_count ? weights[i] : 0;
        total += weights[i];
    }
    if (!(total > 0))
        return instance->to_world;
    struct affine blend = {0};
    for (int i = 0; i < 4; i++)
        for (int cell = 0; weights[i] != 0 && cell < 12; cell++)
            blend.m[cell / 4][cell % 4] +=
                weights[i] / total * instance->joints[(size_t)joints[i]].m[cell / 4][cell % 4];
    return blend;
}

static double cofactor(const struct affine *a, int row, int column) {
    int r = (row + 1) % 3, s = (row + 2) % 3, c = (column + 1) % 3, d = (column + 2) % 3;
    return a->m[r][c] * a->m[s][d] - a->m[r][d] * a->m[s][c];
}

static bool mirrors(const struct affine *a) {
    return a->m[0][0] * cofactor(a, 0, 0) + a->m[0][1] * cofactor(a, 0, 1) +
               a->m[0][2] * cofactor(a, 0, 2) <
           0;
}

static void add_vertex(struct gltf *gltf, const struct primitive *primitive, size_t index) {
    const struct accessor *streams = primitive->streams;
    double position[3] = {0}, normal[3] = {0}, color[4] = {1, 1, 1, 1}, texel[2] = {0};
    accessor_read(&streams[POSITION], index, position, 3);
    accessor_read(&streams[NORMAL], index, normal, 3);
    accessor_read(&streams[COLOR], index, color, 4);
    accessor_read(&streams[TEXEL], index, texel, 2);
    for (int morph = 0; morph < MORPHS_MAX && primitive->morph_weights[morph] != 0; morph++) {
        double shift[3] = {0};
        accessor_read(&streams[FIRST_MORPH + morph], index, shift, 3);
        for (int i = 0; i < 3; i++)
            position[i] += primitive->morph_weights[morph] * shift[i];
    }

    /* Normals go by the inverse transpose, which is the cofactors over the determinant. */
    struct affine to_world = transform_of(primitive, index);
    double sign = mirrors(&to_world) ? -1 : 1;
    struct source_vertex vertex = {.color[3] = (float)color[3]};
    for (int row = 0; row < 3; row++) {
        vertex.position[row] = to_world.m[row][3];
        for (int column = 0; column < 3; column++) {
            vertex.position[row] += to_world.m[row][column] * position[column];
            vertex.normal[row] += sign * cofactor(&to_world, row, column) * normal[column];
        }
        vertex.color[row] = streams[COLOR].data ? srgb_from_linear(color[row]) : 1;
    }
    for (int row = 0; row < 2; row++) {
        const double *m = primitive->surface.texel_matrix[row];
        vertex.texel[row] = (float)(m[0] * texel[0] + m[1] * texel[1] + m[2]);
    }
    draft_add_vertex(gltf->draft, &vertex, primitive->surface.material);
}

static size_t corner_of(enum topology topology, size_t triangle, size_t corner) {
    if (topology == TRIANGLE_STRIP)
        return triangle + (corner == 0 || triangle % 2 == 0 ? corner : 3 - corner);
    if (topology == TRIANGLE_FAN)
        return corner == 0 ? 0 : triangle + corner;
    return 3 * triangle + corner;
}

static bool add_triangles(struct gltf *gltf, const struct primitive *primitive) {
    size_t vertices = primitive->streams[POSITION].count;
    size_t triangles = (size_t)triangles_in(
        primitive->topology, primitive->indices.data ? primitive->indices.count : vertices);
    /* Many small primitives may share one large array, which must not be copied for each. */
    bool by_corner = vertices > 3 * triangles;
    uint32_t base = gltf->draft->vertices->len;
    for (size_t i = 0; !by_corner && i < vertices; i++)
        add_vertex(gltf, primitive, i);
    for (size_t triangle = 0; triangle < triangles; triangle++) {
        uint32_t corners[3];
        double index = 0;
        for (size_t i = 0; i < 3; i++) {
            size_t place = corner_of(primitive->topology, triangle, i);
            index = (double)place;
            accessor_read(&primitive->indices, place, &index, 1);
            if (!(index >= 0 && index < (double)vertices))
                return error_set(gltf->err, "an index is out of range; export it again");
            corners[i] = by_corner ? gltf->draft->vertices->len : base + (uint32_t)index;
            if (by_corner)
                add_vertex(gltf, primitive, (size_t)index);
        }
        struct affine to_world = transform_of(primitive, (size_t)index);
        bool flip = mirrors(&to_world);
        draft_add_triangle(gltf->draft, corners[0], corners[1 + flip], corners[2 - flip]);
    }
    return true;
}

bool gltf_add_primitive(struct gltf *gltf, json_object *source, const struct instance *instance) {
    if (gltf_count_triangles(gltf, source) == 0)
        return true;
    struct primitive primitive = {.instance = instance,
                                  .topology =
                                      (enum topology)gltf_number(source, "mode", TRIANGLE_LIST)};
    bool ok = gltf_surface(gltf, gltf_member(source, "material"), &primitive.surface) &&
              open_streams(gltf, source, &primitive) && add_triangles(gltf, &primitive);
    for (int i = 0; i < STREAM_COUNT; i++)
        accessor_close(&primitive.streams[i]);
    accessor_close(&primitive.indices);
    return ok;
}
