#include "scene/cube.h"

#include <math.h>
#include <string.h>

#include "scene/edges.h"

/* A face thinner than this is left out when antialiasing, as its edge strips would be wider than
 * it. */
#define THINNEST_FACE_PX 0.5F
/* cube.vert divides by the heights of the light and of the eye above a face. This least height
 * keeps the result within a 16-bit float, and changes the brightness by a twentieth of a level at
 * most. */
#define LOWEST 2e-4F
#define SKY_LIGHT 0.3F /* extra ambient light on a face that looks straight up */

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
        camera_project(&face->placement, face_corners[i][0] * face->half_size[0],
                       face_corners[i][1] * face->half_size[1], clip);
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
    memcpy(placed->to_world, to_world, sizeof to_world);
    camera_view(camera, &scene->look, to_world, (float)M_SQRT2, &placed->placement);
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

/* The thickest face is drawn first, so that a thin face fades over its neighbours. */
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
                struct cube_layer *cube) {
    mat4 object_to_world;
    pose_matrix(pose, object_to_world);
    struct placed_face placed[FACE_COUNT];
    for (enum face face = 0; face < FACE_COUNT; face++) {
        place(face, scene, solid, object_to_world, camera, &placed[face]);
        project(list, antialias, &placed[face]);
    }
    for (enum face face;
         cube->face_count < COUNT_OF(cube->faces) && (face = next_to_draw(placed)) != FACE_COUNT;) {
        struct face_draw *draw = &cube->faces[cube->face_count++];
        draw->face = face;
        draw->picture = scene->faces[face];
        draw->frame = scene->frames[face];
        draw->placement = placed[face].placement;
        memcpy(draw->to_world, placed[face].to_world, sizeof draw->to_world);
        draw->is_sharp = scene->look.is_sharp_at_rest && pose.facing > 0.999;
        memcpy(draw->half_size, placed[face].half_size, sizeof draw->half_size);
        memcpy(draw->opaque, face_corners, sizeof face_corners);
        light(scene, &placed[face], pose, draw);
        if (antialias)
            edges_smooth(face, placed, list, draw);
        placed[face].is_drawn = true;
    }
}
