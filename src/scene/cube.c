#include "scene/cube.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

/* A face thinner than this is left out when smoothing: its slivers would outweigh it. */
#define THINNEST_FACE_PX 0.5F
/* cube.vert divides by the height of the light and the eye. This keeps the result within a 16-bit
 * float, and is a twentieth of a level of brightness. */
#define LOWEST 2e-4F

/* Each face's picture, seen from outside: where its right and its up point, and its normal. */
static const struct face_axes {
    float right[3], up[3], normal[3];
} axes[FACE_COUNT] = {
    [FACE_FRONT] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [FACE_RIGHT] = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
    [FACE_BACK] = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
    [FACE_LEFT] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
    [FACE_TOP] = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    [FACE_BOTTOM] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
};

/* Anticlockwise. Edge i runs from corner i to the next. */
static const float corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

struct placed_face {
    struct placement placement;
    vec2 corners_px[4];
    bool is_seen;
};

static float thickness_px(vec2 quad[4]) {
    vec2 one, other;
    glm_vec2_sub(quad[2], quad[0], one);
    glm_vec2_sub(quad[3], quad[1], other);
    float area = glm_vec2_cross(one, other) / 2;
    return area / fmaxf(fmaxf(glm_vec2_norm(one), glm_vec2_norm(other)), 1e-6F);
}

void cube_normal(enum face face, vec3 normal) {
    memcpy(normal, axes[face].normal, sizeof(vec3));
}

static void face_to_world(enum face face, mat4 object_to_world, mat4 to_world) {
    mat4 to_object = GLM_MAT4_IDENTITY_INIT;
    memcpy(to_object[0], axes[face].right, sizeof(vec3));
    memcpy(to_object[1], axes[face].up, sizeof(vec3));
    cube_normal(face, to_object[2]);
    cube_normal(face, to_object[3]);
    glm_mat4_mul(object_to_world, to_object, to_world);
}

static void project(const struct draw_list *list, bool antialias, struct placed_face *face) {
    mat4 to_clip;
    memcpy(to_clip, face->placement.to_clip, sizeof to_clip);
    for (int i = 0; i < 4; i++) {
        vec4 clip;
        glm_mat4_mulv(to_clip, (vec4){corners[i][0], corners[i][1], 0, 1}, clip);
        face->corners_px[i][0] = clip[0] / clip[3] * (float)list->width_px / 2;
        face->corners_px[i][1] = clip[1] / clip[3] * (float)list->height_px / 2;
    }
    face->is_seen = face->placement.eye[2] > LOWEST &&
                    (!antialias || thickness_px(face->corners_px) > THINNEST_FACE_PX);
}

static enum face neighbour(enum face face, int edge) {
    const float *along = edge % 2 ? axes[face].right : axes[face].up;
    float sign = edge == 1 || edge == 2 ? 1 : -1;
    for (enum face other = 0; other < FACE_COUNT; other++) {
        const float *normal = axes[other].normal;
        if (sign * (along[0] * normal[0] + along[1] * normal[1] + along[2] * normal[2]) > 0)
            return other;
    }
    return face;
}

/* A pixel whose centre lies on an edge is half covered by each side. The sliver carries that half
 * across the edge, falling to nothing where the edge no longer touches the pixel. */
static void add_sliver(struct edge_strip *strip, int edge, const float shift[2]) {
    static const int far_end[] = {0, 1, 0, 0, 1, 1}, shifted[] = {0, 0, 1, 1, 0, 1};
    for (int i = 0; i < 6; i++) {
        const float *corner = corners[(edge + far_end[i]) % 4];
        float moved = (float)shifted[i];
        strip->vertices[strip->count++] = (struct edge_vertex){
            {corner[0], corner[1]}, {shift[0] * moved, shift[1] * moved}, 0.5F * (1 - moved)};
    }
}

static void smooth_edges(enum face face, struct placed_face placed[FACE_COUNT],
                         const struct draw_list *list, struct face_draw *draw) {
    for (int edge = 0; edge < 4; edge++) {
        vec2 along;
        glm_vec2_sub(placed[face].corners_px[(edge + 1) % 4], placed[face].corners_px[edge], along);
        glm_vec2_normalize(along);
        float reach_px = (fabsf(along[0]) + fabsf(along[1])) / 2;
        vec2 out = {along[1] * reach_px * 2 / (float)list->width_px,
                    -along[0] * reach_px * 2 / (float)list->height_px};
        add_sliver(&draw->outward, edge, out);
        if (!placed[neighbour(face, edge)].is_seen)
            add_sliver(&draw->inward, edge, (vec2){-out[0], -out[1]});
    }
}

void cube_build(const struct scene *scene, struct camera *camera, mat4 object_to_world,
                const struct draw_list *list, bool antialias, struct object_draw *object) {
    struct placed_face placed[FACE_COUNT];
    for (enum face face = 0; face < FACE_COUNT; face++) {
        mat4 to_world;
        face_to_world(face, object_to_world, to_world);
        camera_view(camera, &scene->look, to_world, (float)M_SQRT2, &placed[face].placement);
        project(list, antialias, &placed[face]);
    }
    for (enum face face = 0; face < FACE_COUNT; face++) {
        if (!placed[face].is_seen || object->face_count == COUNT_OF(object->faces))
            continue;
        struct face_draw *draw = &object->faces[object->face_count++];
        draw->picture = scene->faces[face];
        draw->placement = placed[face].placement;
        /* N.L has one sign over a whole flat face, so the shaders need no test for it. An unlit
         * face gets a light that grazes it everywhere. */
        draw->is_lit = draw->placement.light[2] > LOWEST;
        if (!draw->is_lit)
            memcpy(draw->placement.light, (float[4]){1, 0, LOWEST, 0},
                   sizeof draw->placement.light);
        if (antialias)
            smooth_edges(face, placed, list, draw);
    }
}
