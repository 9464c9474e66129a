#include "scene/camera.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

#define SPHERE_CLEARANCE 1.06 /* a small gap between the corners and the screen's edge */
#define LONG_LENS 2.1         /* its focal length, in shorter sides of the area */
#define SHADOW_LIFT 0.04  /* of the area's half height: the object rises by this, for its shadow */
#define SHADOW_SEEN 0.88F /* of its blur; beyond that it has faded to nothing */

/* How far from the middle of the area a point may be seen, as the tangent of an angle. */
struct cone {
    double across, up;
};

/* Shares of the area that the object may fill. */
static const struct cone at_rest = {0.90, 0.86}, in_motion = {0.93, 0.90}, at_most = {0.98, 0.945},
                         with_shadow = {0.99, 0.99 + SHADOW_LIFT};

static struct cone part_of(struct cone area, struct cone share) {
    return (struct cone){area.across * share.across, area.up * share.up};
}

/* How far away on +Z the eye must be, to see a point and its mirror images in x and z. */
static double distance_for_point(mat4 to_world, float x, float y, float z, struct cone cone) {
    double distance = 0;
    for (int i = 0; i < 4; i++) {
        vec3 at;
        glm_mat4_mulv3(to_world, (vec3){i % 2 ? x : -x, y, i / 2 ? z : -z}, 1, at);
        double needed = at[2] + fmax(fabsf(at[0]) / cone.across, fabsf(at[1]) / cone.up);
        distance = MAX_OF(distance, needed); /* GCC 12 for arm64 crashes on fmax() here */
    }
    return distance;
}

static double distance_for_sphere(double radius, struct cone cone) {
    return radius / sin(atan(fmin(cone.across, cone.up)));
}

static double distance_for_pose(const struct solid *solid, struct pose pose, struct cone area,
                                struct cone share) {
    mat4 to_world;
    pose_matrix(pose, to_world);
    struct cone cone = part_of(area, share);
    /* A model lies within a box, and within a cylinder. */
    const float *half = solid->half_size;
    double box = 0, cylinder = solid->is_box ? INFINITY : 0;
    for (int end = -1; end <= 1; end += 2) {
        float y = (float)end * half[1];
        box = fmax(box, distance_for_point(to_world, half[0], y, half[2], cone));
        for (int step = 0; !solid->is_box && step <= 4; step++) {
            float angle = (float)step * GLM_PIf / 8, reach = solid->reach * 1.02F;
            cylinder = fmax(cylinder, distance_for_point(to_world, reach * cosf(angle), y,
                                                         reach * sinf(angle), cone));
        }
    }
    double distance = fmin(fmin(box, cylinder), distance_for_sphere(solid->radius, cone));
    for (int step = 0; solid->shadow_blur > 0 && step <= 4; step++) {
        float angle = (float)step * GLM_PIf / 8, blur = solid->shadow_blur * SHADOW_SEEN;
        distance = fmax(
            distance, distance_for_point(to_world, solid->shadow_core[0] + blur * cosf(angle),
                                         solid->floor_y, solid->shadow_core[1] + blur * sinf(angle),
                                         part_of(area, with_shadow)));
    }
    return distance;
}

/* A box that rests is seen from close by, and from further back during a turn. Any other object is
 * seen from one distance that suits every yaw. */
static double close_distance(const struct look *look, const struct solid *solid, struct pose pose,
                             struct cone area, double rest_distance) {
    double distance = 0;
    if (look->pause_s > 0 && solid->is_box) {
        double near = rest_distance > 0
                          ? rest_distance
                          : distance_for_pose(solid, pose_at_rest(look), area, at_rest);
        double far = distance_for_pose(solid, pose_in_turn(look), area, in_motion);
        distance = near + fmax(far - near, 0) * pose.turning;
    } else {
        for (int yaw_deg = 0; yaw_deg < (solid->is_box ? 90 : 180); yaw_deg += 15)
            distance = fmax(distance, distance_for_pose(solid,
                                                        (struct pose){.yaw_deg = yaw_deg,
                                                                      .pitch_deg = look->pitch_deg},
                                                        area, in_motion));
    }
    return fmax(distance, distance_for_pose(solid, pose, area, at_most));
}

static void find_eye(const struct look *look, const struct solid *solid, struct pose pose,
                     struct cone area, double rest_distance, vec3 eye) {
    struct point at = look->camera.at;
    if (look->camera.is_auto) {
        struct cone clear = {area.across / SPHERE_CLEARANCE, area.up / SPHERE_CLEARANCE};
        double distance = look->is_framed_closely
                              ? close_distance(look, solid, pose, area, rest_distance)
                              : distance_for_sphere(solid->radius, clear);
        at = (struct point){0, 0, fmax(distance, CAMERA_MIN_DISTANCE)};
    }
    glm_vec3_copy((vec3){(float)at.x, (float)at.y, (float)at.z}, eye);
}

void camera_turn(int quarter_turns, mat4 turn) {
    static const float cosines[] = {1, 0, -1, 0}, sines[] = {0, 1, 0, -1};
    glm_mat4_identity(turn);
    turn[0][0] = turn[1][1] = cosines[quarter_turns];
    turn[1][0] = sines[quarter_turns];
    turn[0][1] = -sines[quarter_turns];
}

/* A closely framed object slides only until it is out of sight, so that the next object is well in
 * view before this object has gone. */
static double slide_px(const struct look *look, const struct solid *solid,
                       const struct framing *framing, const struct camera *camera, double zoom) {
    if (!look->is_framed_closely)
        return framing->slide * framing->width_px;
    double radius = solid->radius + solid->shadow_blur / 2, distance = camera->eye[2];
    double half_px = camera->px_per_unit * radius / fmax(distance - radius, 0.01);
    half_px = fmin(half_px, framing->area.width_px / 2.0) * zoom;
    double middle_px = framing->area.left_px + framing->area.width_px / 2.0;
    return framing->slide *
           (half_px + (framing->slide < 0 ? middle_px : framing->width_px - middle_px));
}

/* From the area's clip space to the screen's. Zooming enlarges the picture, and leaves the eye
 * where it is, outside the object. */
static void fit_to_area(const struct framing *framing, struct rect area, double zoom,
                        double right_px, double up_px, mat4 frame) {
    double width_px = framing->width_px, height_px = framing->height_px;
    glm_translate_make(
        frame, (vec3){(float)((2 * (area.left_px + right_px) + area.width_px) / width_px - 1),
                      (float)(1 - (2 * (area.top_px - up_px) + area.height_px) / height_px), 0});
    glm_scale(frame, (vec3){(float)(zoom * area.width_px / width_px),
                            (float)(zoom * area.height_px / height_px), 1});
}

void camera_place(const struct look *look, const struct solid *solid, struct pose pose,
                  const struct framing *framing, struct camera *camera) {
    bool is_auto = look->camera.is_auto;
    struct rect area =
        is_auto ? framing->area : (struct rect){0, 0, framing->width_px, framing->height_px};
    double focal_px = look->has_long_lens ? LONG_LENS * MIN_OF(area.width_px, area.height_px)
                                          : area.height_px / 2.0 / tan(look->fov_deg * M_PI / 360);
    struct cone cone = {area.width_px / 2.0 / focal_px, area.height_px / 2.0 / focal_px};
    find_eye(look, solid, pose, cone, framing->rest_distance, camera->eye);
    camera->px_per_unit = (float)focal_px;

    /* Straight above or below, +Y is no guide. Take the limit of arriving there from the front,
     * which shows the top or bottom picture upright. */
    float distance = glm_vec3_norm(camera->eye);
    vec3 up = {0, 1, 0};
    if (hypotf(camera->eye[0], camera->eye[2]) < 1e-6F * distance)
        glm_vec3_copy((vec3){0, 0, camera->eye[1] > 0 ? -1 : 1}, up);

    mat4 view, projection, frame, turn;
    glm_lookat(camera->eye, GLM_VEC3_ZERO, up, view);
    glm_mat4_copy(view, camera->world_to_view);
    float depth = (solid->radius + glm_vec3_norm((float *)solid->middle)) * 1.005F +
                  solid->shadow_blur + distance * 1e-3F;
    glm_perspective((float)(2 * atan(cone.up)), (float)(cone.across / cone.up),
                    fmaxf(distance - depth, 0.005F), distance + depth, projection);
    double size = is_auto && look->size > 0 ? look->size : 1, zoom = framing->zoom * size;
    bool rises = look->is_framed_closely && solid->shadow_blur > 0;
    double right_px = framing->shift_px[0] + slide_px(look, solid, framing, camera, zoom);
    double up_px = (rises ? SHADOW_LIFT * area.height_px / 2 : 0) - framing->shift_px[1];
    fit_to_area(framing, area, zoom, right_px, up_px, frame);
    camera->middle_px[0] = area.left_px + area.width_px / 2.0 + right_px;
    camera->middle_px[1] = area.top_px + area.height_px / 2.0 - up_px;
    camera->px_per_unit *= (float)size;
    camera_turn(framing->quarter_turns, turn);
    glm_mat4_mulN((mat4 *[]){&turn, &frame, &projection, &view}, 4, camera->world_to_clip);
}

/* Scales a position so that no vector to it from within reach is longer than 1. */
static void localise(mat4 from_world, vec3 position, float reach, float out[4]) {
    vec3 local;
    glm_mat4_mulv3(from_world, position, 1, local);
    out[3] = 1 / (glm_vec3_norm(local) + reach);
    glm_vec3_scale(local, out[3], out);
}

void camera_view(struct camera *camera, const struct look *look, mat4 to_world, float reach,
                 struct placement *placement) {
    mat4 to_clip, from_world;
    glm_mat4_mul(camera->world_to_clip, to_world, to_clip);
    memcpy(placement->to_clip, to_clip, sizeof placement->to_clip);
    glm_mat4_inv(to_world, from_world);
    const struct point *light = &look->light_position;
    localise(from_world, (vec3){(float)light->x, (float)light->y, (float)light->z}, reach,
             placement->light);
    localise(from_world, camera->eye, reach, placement->eye);
}

void camera_project(const struct placement *placement, float x, float y, vec4 clip) {
    mat4 to_clip; /* cglm needs it aligned */
    memcpy(to_clip, placement->to_clip, sizeof to_clip);
    glm_mat4_mulv(to_clip, (vec4){x, y, 0, 1}, clip);
}
