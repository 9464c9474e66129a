#include "scene/cube.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

/* A face thinner than this is left out when smoothing: its edges would outweigh it. */
#define THINNEST_FACE_PX 0.5F
/* cube.vert divides by the height of the light and the eye. This keeps the result within a 16-bit
 * float, and is a twentieth of a level of brightness. */
#define LOWEST 2e-4F
#define SKY_LIGHT 0.3F /* that the showroom adds to a face which looks straight up */

/* Anticlockwise. Edge i runs from corner i to the next. */
static const float corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

struct placed_face {
    struct placement placement;
    vec2 half_size, corners_px[4];
    float depths[4];
    float upward;       /* the y of its normal */
    float thickness_px; /* 0 if it is not seen */
    bool is_drawn;
};

static float thickness_px(vec2 quad[4]) {
    vec2 one, other;
    glm_vec2_sub(quad[2], quad[0], one);
    glm_vec2_sub(quad[3], quad[1], other);
    float area = glm_vec2_cross(one, other) / 2;
    return area / fmaxf(fmaxf(glm_vec2_norm(one), glm_vec2_norm(other)), 1e-6F);
}

static float half_along(const struct solid *solid, const float axis[3]) {
    return fabsf(glm_vec3_dot((float *)solid->half_size, (float *)axis));
}

static void project(const struct draw_list *list, bool antialias, struct placed_face *face) {
    for (int i = 0; i < 4; i++) {
        vec4 clip;
        camera_project(&face->placement, corners[i][0] * face->half_size[0],
                       corners[i][1] * face->half_size[1], clip);
        face->depths[i] = clip[3];
        face->corners_px[i][0] = clip[0] / clip[3] * (float)list->width_px / 2;
        face->corners_px[i][1] = clip[1] / clip[3] * (float)list->height_px / 2;
    }
    float thickness = fmaxf(thickness_px(face->corners_px), 1e-6F);
    bool is_seen = face->placement.eye[2] > LOWEST && (!antialias || thickness > THINNEST_FACE_PX);
    face->thickness_px = is_seen ? thickness : 0;
}

static void place(enum face face, const struct scene *scene, const struct solid *solid,
                  mat4 object_to_world, struct camera *camera, struct placed_face *placed) {
    const struct face_axes *axes = &face_axes[face];
    mat4 to_object = GLM_MAT4_IDENTITY_INIT, to_world;
    memcpy(to_object[0], axes->right, sizeof(vec3));
    memcpy(to_object[1], axes->up, sizeof(vec3));
    memcpy(to_object[2], axes->normal, sizeof(vec3));
    glm_vec3_scale(to_object[2], half_along(solid, axes->normal), to_object[3]);
    glm_mat4_mul(object_to_world, to_object, to_world);
    *placed = (struct placed_face){
        .half_size = {half_along(solid, axes->right), half_along(solid, axes->up)},
        .upward = to_world[2][1]};
    camera_view(camera, &scene->look, to_world, (float)M_SQRT2, &placed->placement);
}

static enum face neighbour(enum face face, int edge) {
    const float *along = edge % 2 ? face_axes[face].right : face_axes[face].up;
    float sign = edge == 1 || edge == 2 ? 1 : -1;
    for (enum face other = 0; other < FACE_COUNT; other++)
        if (sign * glm_vec3_dot((float *)along, (float *)face_axes[other].normal) > 0)
            return other;
    return face;
}

/* near and far each hold the two ends of a line along an edge. */
static void add_band(struct edge_strip *strip, const struct edge_vertex near[2],
                     const struct edge_vertex far[2]) {
    const struct edge_vertex vertices[] = {near[0], near[1], far[0], far[0], near[1], far[1]};
    memcpy(&strip->vertices[strip->count], vertices, sizeof vertices);
    strip->count += COUNT_OF(vertices);
}

/* A pixel whose centre lies on an edge is half covered, so a face fades from 1 at half a pixel
 * inside an edge to 0 at half a pixel outside it, over whatever is behind. Where a neighbour is
 * still to come and do that, this face only reaches half a pixel under it. */
static void smooth_edges(enum face face, struct placed_face placed[FACE_COUNT],
                         const struct draw_list *list, struct face_draw *draw) {
    vec2 *corners_px = placed[face].corners_px, shifts[4];
    bool fades[4];
    for (int edge = 0; edge < 4; edge++) {
        const struct placed_face *beyond = &placed[neighbour(face, edge)];
        fades[edge] = beyond->thickness_px == 0 || beyond->is_drawn;
        vec2 along;
        glm_vec2_sub(corners_px[(edge + 1) % 4], corners_px[edge], along);
        glm_vec2_normalize(along);
        float reach_px = (fabsf(along[0]) + fabsf(along[1])) / 2;
        shifts[edge][0] = along[1] * reach_px * 2 / (float)list->width_px;
        shifts[edge][1] = -along[0] * reach_px * 2 / (float)list->height_px;
        for (int end = 0; fades[edge] && end < 2; end++) {
            int own = (edge + end) % 4, facing = (edge + 3 - end) % 4, axis = 1 - edge % 2;
            vec2 across;
            glm_vec2_sub(corners_px[facing], corners_px[own], across);
            /* A share of the way across on the screen, and then on the face itself. */
            float share = reach_px / fmaxf(glm_vec2_cross(along, across), 2 * reach_px);
            float near = share * placed[face].depths[own],
                  far = (1 - share) * placed[face].depths[facing];
            draw->opaque[own][axis] *= 1 - 2 * fminf(near / (near + far), 0.5F);
        }
    }
    for (int edge = 0; edge < 4; edge++) {
        struct edge_vertex inside[2], on[2], outside[2];
        for (int end = 0; end < 2; end++) {
            const float *corner = corners[(edge + end) % 4],
                        *inner = draw->opaque[(edge + end) % 4];
            inside[end] = (struct edge_vertex){{inner[0], inner[1]}, .opacity = 1};
            on[end] =
                (struct edge_vertex){{corner[0], corner[1]}, .opacity = fades[edge] ? 0.5F : 1};
            outside[end] = (struct edge_vertex){
                {corner[0], corner[1]}, {shifts[edge][0], shifts[edge][1]}, fades[edge] ? 0 : 1};
        }
        if (fades[edge])
            add_band(&draw->edges, inside, on);
        add_band(&draw->edges, on, outside);
    }
}

static void light(const struct scene *scene, const struct placed_face *placed, struct pose pose,
                  struct face_draw *draw) {
    const struct look *look = &scene->look;
    draw->ambient = (float)look->ambient;
    draw->diffuse = (float)look->diffuse;
    draw->specular = (float)look->specular;
    if (look->has_showroom_light) {
        draw->ambient =
            glm_lerp(draw->ambient + SKY_LIGHT * fmaxf(placed->upward, 0) * placed->upward, 1,
                     (float)pose.facing);
        draw->diffuse = fminf(draw->diffuse * (1 - (float)pose.facing), 1 - draw->ambient);
    }
    draw->specular *= look->has_soft_highlight ? 1 - (float)pose.facing : 1;

    /* N.L has one sign over a whole flat face, so the shaders need no test for it. An unlit face
     * gets a light that grazes it everywhere. */
    if (draw->placement.light[2] <= LOWEST) {
        memcpy(draw->placement.light, (float[4]){1, 0, LOWEST, 0}, sizeof draw->placement.light);
        draw->specular = 0;
    }
}

/* The thickest first, so that a thin face fades over its neighbours and not they over it. */
static enum face next_to_draw(const struct placed_face placed[FACE_COUNT]) {
    enum face best = FACE_COUNT;
    for (enum face face = 0; face < FACE_COUNT; face++)
        if (placed[face].thickness_px > 0 && !placed[face].is_drawn &&
            (best == FACE_COUNT || placed[face].thickness_px > placed[best].thickness_px))
            best = face;
    return best;
}

void cube_build(const struct scene *scene, const struct solid *solid, struct pose pose,
                struct camera *camera, const struct draw_list *list, bool antialias,
                struct object_draw *object) {
    mat4 object_to_world;
    pose_matrix(pose, object_to_world);
    struct placed_face placed[FACE_COUNT];
    for (enum face face = 0; face < FACE_COUNT; face++) {
        place(face, scene, solid, object_to_world, camera, &placed[face]);
        project(list, antialias, &placed[face]);
    }
    for (enum face face; object->face_count < COUNT_OF(object->faces) &&
                         (face = next_to_draw(placed)) != FACE_COUNT;) {
        struct face_draw *draw = &object->faces[object->face_count++];
        draw->face = face;
        draw->picture = scene->faces[face];
        draw->placement = placed[face].placement;
        draw->is_sharp = !look_is_classic(&scene->look) && pose.facing > 0.999;
        memcpy(draw->half_size, placed[face].half_size, sizeof draw->half_size);
        memcpy(draw->opaque, corners, sizeof corners);
        light(scene, &placed[face], pose, draw);
        if (antialias)
            smooth_edges(face, placed, list, draw);
        placed[face].is_drawn = true;
    }
}
