#include "scene/pose.h"

#include <math.h>

#include "base/util.h"
#include "scene/stops.h"

#define TILT_DEG 19 /* enough to show the top of the tallest box */
#define FACING_WITHIN_DEG 24
#define BOX_HOVER 0.07F /* so that some of its shadow is seen from straight ahead */

const struct face_axes face_axes[FACE_COUNT] = {
    [FACE_FRONT] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [FACE_RIGHT] = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
    [FACE_BACK] = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
    [FACE_LEFT] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
    [FACE_TOP] = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    [FACE_BOTTOM] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
};

void pose_matrix(struct pose pose, mat4 object_to_world) {
    glm_mat4_identity(object_to_world);
    glm_rotate_x(object_to_world, glm_rad((float)pose.pitch_deg), object_to_world);
    glm_rotate_y(object_to_world, glm_rad((float)pose.yaw_deg), object_to_world);
}

float pose_facing(struct pose pose, const struct look *look, enum face face) {
    struct point at = look->camera.is_auto ? (struct point){0, 0, 1} : look->camera.at;
    vec3 eye = {(float)at.x, (float)at.y, (float)at.z}, normal;
    mat4 to_world;
    pose_matrix(pose, to_world);
    glm_mat4_mulv3(to_world, (float *)face_axes[face].normal, 0, normal);
    return glm_vec3_dot(normal, eye) / glm_vec3_norm(eye);
}

enum face pose_leading_side(struct pose pose, const struct look *look) {
    float front = pose_facing(pose, look, FACE_FRONT), right = pose_facing(pose, look, FACE_RIGHT);
    if (fabsf(front) >= fabsf(right))
        return front >= 0 ? FACE_FRONT : FACE_BACK;
    return right >= 0 ? FACE_RIGHT : FACE_LEFT;
}

/* The pose depends on the angles alone, so a visitor's drag looks like one of the show's own turns.
 */
static struct pose pose_for(const struct look *look, double yaw_deg, double pitch_deg) {
    struct pose pose = {.yaw_deg = yaw_deg, .pitch_deg = pitch_deg};
    if (look->pause_s <= 0)
        return pose;
    float best = fmaxf(pose_facing(pose, look, pose_leading_side(pose, look)), 0);
    pose.facing = 1 - eased(acos(fmin(best, 1)) * 180 / M_PI / FACING_WITHIN_DEG);
    pose.turning = pow(sin((yaw_deg - look->yaw_deg) * M_PI / 90), 2);
    pose.pitch_deg += look->tilts_to_turn ? TILT_DEG * pose.turning : 0;
    return pose;
}

struct pose pose_at_own_time(const struct look *look, const struct nudge *nudge, int64_t own_ns) {
    return pose_for(look, look_yaw_deg(look, own_ns) + nudge->yaw_deg,
                    look->pitch_deg + nudge->pitch_deg);
}

struct pose pose_at(const struct scene *scene, const struct nudge *nudge, int64_t time_ns) {
    return pose_at_own_time(&scene->look, nudge, item_clock_read(&scene->clock, time_ns));
}

struct pose pose_at_rest(const struct look *look) {
    return pose_for(look, look->yaw_deg, look->pitch_deg);
}

struct pose pose_in_turn(const struct look *look) {
    return pose_for(look, look->yaw_deg + 45, look->pitch_deg);
}

struct solid solid_of_box(const struct look *look, double front_aspect, double right_aspect) {
    double longest = fmax(fmax(front_aspect, right_aspect), 1);
    float width = (float)(front_aspect / longest), depth = (float)(right_aspect / longest),
          height = (float)(1 / longest);
    /* The camera keeps the shadow in view, so a tighter shadow lets a resting picture be larger. */
    float blur = look->has_own_shapes ? 0.54F : 0.62F;
    return (struct solid){
        .half_size = {width, height, depth},
        .reach = hypotf(width, depth),
        .radius = (float)sqrt(1.0 * width * width + 1.0 * depth * depth + height * height),
        .is_box = true,
        .floor_y = -height - BOX_HOVER,
        .shadow_core = {0.72F * width, 0.72F * depth},
        .shadow_blur = blur * (width + depth) / 2 * (float)look->has_shadow};
}

static struct solid model_solid(const struct model_size *size, bool is_camera_auto) {
    const float *half = size->half_size, *middle = size->middle;
    /* Under a wide foot, the shadow must be wider and sharper to be seen at all. */
    float core[] = {fmaxf(0.25F * half[0], 0.8F * size->foot[0]),
                    fmaxf(0.25F * half[2], 0.8F * size->foot[1])};
    float moved = is_camera_auto ? 1 : 0, left = 1 - moved;
    return (struct solid){.shift = {-moved * middle[0], -moved * middle[1], -moved * middle[2]},
                          .middle = {left * middle[0], left * middle[1], left * middle[2]},
                          .half_size = {half[0], half[1], half[2]},
                          .reach = size->reach,
                          .radius = size->radius,
                          .floor_y = left * middle[1] - half[1],
                          .shadow_core = {core[0], core[1]},
                          .shadow_blur =
                              0.2F + 0.425F * (half[0] + half[2]) - 0.3F * (core[0] + core[1])};
}

struct solid solid_of(const struct scene *scene) {
    double aspect = scene->look.aspect > 0 ? scene->look.aspect : 1;
    if (scene->object != OBJECT_MODEL)
        return solid_of_box(&scene->look, aspect, aspect);
    struct solid solid = model_solid(&scene->model_size, scene->look.camera.is_auto);
    solid.shadow_blur *= (float)scene->look.has_shadow;
    return solid;
}
