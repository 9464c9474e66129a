#include "scene/camera.h"

#include <math.h>
#include <string.h>

#define AUTO_CLEARANCE 1.06 /* a little air between the corners and the screen's edge */

static void find_eye(const struct look *look, double radius, double tan_half_narrowest, vec3 eye) {
    struct point at = look->camera.at;
    if (look->camera.is_auto) {
        double distance = radius / sin(atan(tan_half_narrowest / AUTO_CLEARANCE));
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

void camera_place(const struct look *look, const struct framing *framing, struct camera *camera) {
    double band = look->camera.is_auto ? (double)framing->caption_px / framing->height_px : 0;
    double upright_px = framing->height_px * (1 - band), aspect = framing->width_px / upright_px;
    double tan_half_fov = tan(look->fov_deg * M_PI / 360);
    find_eye(look, framing->radius, tan_half_fov * fmin(aspect, 1), camera->eye);
    camera->px_per_unit = (float)(upright_px / 2 / tan_half_fov);

    /* Straight above or below, +Y is no guide. Take the limit of arriving there from the front,
     * which shows the top or bottom picture upright. */
    float distance = glm_vec3_norm(camera->eye);
    vec3 up = {0, 1, 0};
    if (hypotf(camera->eye[0], camera->eye[2]) < 1e-6F * distance)
        glm_vec3_copy((vec3){0, 0, camera->eye[1] > 0 ? -1 : 1}, up);

    mat4 view, projection, frame = GLM_MAT4_IDENTITY_INIT, turn;
    glm_lookat(camera->eye, GLM_VEC3_ZERO, up, view);
    float depth = (float)framing->radius * 1.005F + distance * 1e-3F;
    glm_perspective(glm_rad((float)look->fov_deg), (float)aspect, fmaxf(distance - depth, 0.005F),
                    distance + depth, projection);
    /* Zooming enlarges the picture and leaves the eye where it is, outside the object. */
    glm_translate(frame, (vec3){(float)(2 * framing->slide), (float)band, 0});
    glm_scale(frame, (vec3){(float)framing->zoom, (float)(framing->zoom * (1 - band)), 1});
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
