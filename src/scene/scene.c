#include "scene/scene.h"

#include <math.h>

#include "base/clock.h"
#include "scene/cube.h"

double scene_yaw_deg(const struct look *look, int64_t time_ns) {
    /* Whole turns go before the fraction of a second is added, and long before it is a float. */
    int64_t whole_s = time_ns / NS_PER_S;
    double spin = look->spin_deg_per_s;
    double yaw = look->yaw_deg + fmod(spin * (double)whole_s, 360) +
                 spin * (double)(time_ns % NS_PER_S) / NS_PER_S;
    return yaw - 360 * floor(yaw / 360);
}

bool scene_is_moving(const struct scene *scene) {
    return scene->look.spin_deg_per_s != 0;
}

void scene_build(const struct scene *scene, const struct viewport *viewport, int64_t time_ns,
                 struct draw_list *list) {
    const struct look *look = &scene->look;
    *list = (struct draw_list){
        .look = *look,
        .left_px = (int)lround(viewport->width_px * viewport->margin_percent / 100),
        .bottom_px = (int)lround(viewport->height_px * viewport->margin_percent / 100),
    };
    list->width_px = viewport->width_px - 2 * list->left_px;
    list->height_px = viewport->height_px - 2 * list->bottom_px;
    if (list->width_px < 1 || list->height_px < 1)
        return;

    struct camera camera;
    camera_place(look, list->width_px, list->height_px, viewport->quarter_turns, &camera);
    /* A face is largest when it looks at the camera. */
    list->picture_px = (int)ceilf(2 * camera.px_per_unit / (glm_vec3_norm(camera.eye) - 1));

    mat4 pose = GLM_MAT4_IDENTITY_INIT;
    glm_rotate_x(pose, glm_rad((float)look->pitch_deg), pose);
    glm_rotate_y(pose, glm_rad((float)scene_yaw_deg(look, time_ns)), pose);
    cube_build(scene, &camera, pose, viewport->antialias, list);
}
