#include "scene/camera.h"

#include <math.h>

#define AUTO_CLEARANCE 1.06 /* a little air between the corners and the screen's edge */

static void find_eye(const struct look *look, double tan_half_fov, double aspect, vec3 eye) {
    struct point at = look->camera.at;
    if (look->camera.is_auto) {
        double narrowest = atan(tan_half_fov * fmin(aspect, 1) / AUTO_CLEARANCE);
        at = (struct point){0, 0, fmax(OBJECT_RADIUS / sin(narrowest), CAMERA_MIN_DISTANCE)};
    }
    glm_vec3_copy((vec3){(float)at.x, (float)at.y, (float)at.z}, eye);
}

void camera_place(const struct look *look, int width_px, int height_px, int quarter_turns,
                  struct camera *camera) {
    bool sideways = quarter_turns % 2;
    double across = sideways ? height_px : width_px, upright = sideways ? width_px : height_px;
    double tan_half_fov = tan(look->fov_deg * M_PI / 360);
    find_eye(look, tan_half_fov, across / upright, camera->eye);
    camera->px_per_unit = (float)(upright / 2 / tan_half_fov);

    /* Straight above or below, +Y is no guide. Take the limit of arriving there from the front,
     * which shows the top or bottom picture upright. */
    float distance = glm_vec3_norm(camera->eye);
    vec3 up = {0, 1, 0};
    if (hypotf(camera->eye[0], camera->eye[2]) < 1e-6F * distance)
        glm_vec3_copy((vec3){0, 0, camera->eye[1] > 0 ? -1 : 1}, up);

    mat4 view, projection;
    glm_lookat(camera->eye, GLM_VEC3_ZERO, up, view);
    float depth = (float)OBJECT_RADIUS * 1.005F + distance * 1e-3F;
    glm_perspective(glm_rad((float)look->fov_deg), (float)(across / upright),
                    fmaxf(distance - depth, 0.005F), distance + depth, projection);

    mat4 turn = GLM_MAT4_IDENTITY_INIT;
    static const float cosines[] = {1, 0, -1, 0}, sines[] = {0, 1, 0, -1};
    turn[0][0] = turn[1][1] = cosines[quarter_turns];
    turn[1][0] = sines[quarter_turns];
    turn[0][1] = -sines[quarter_turns];
    glm_mat4_mulN((mat4 *[]){&turn, &projection, &view}, 3, camera->world_to_clip);
}
