#include "scene/scene.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"
#include "scene/cube.h"

#define OVERLAY_GAP_SHARE 40 /* of the screen's height, between text and the edge */

double scene_yaw_deg(const struct look *look, int64_t time_ns) {
    /* Whole turns go before the fraction of a second is added, and long before it is a float. */
    int64_t whole_s = time_ns / NS_PER_S;
    double spin = look->spin_deg_per_s;
    double yaw = look->yaw_deg + fmod(spin * (double)whole_s, 360) +
                 spin * (double)(time_ns % NS_PER_S) / NS_PER_S;
    return yaw - 360 * floor(yaw / 360);
}

static int margin_px(const struct viewport *viewport, int side_px) {
    int margin = (int)lround(side_px * viewport->margin_percent / 100);
    return MIN_OF(margin, (side_px - 1) / 2);
}

void scene_upright_size(const struct viewport *viewport, int *width_px, int *height_px) {
    int width = viewport->width_px - 2 * margin_px(viewport, viewport->width_px);
    int height = viewport->height_px - 2 * margin_px(viewport, viewport->height_px);
    *width_px = viewport->quarter_turns % 2 ? height : width;
    *height_px = viewport->quarter_turns % 2 ? width : height;
}

static struct framing plain_framing(const struct viewport *viewport) {
    struct framing framing = {
        .quarter_turns = viewport->quarter_turns, .radius = OBJECT_RADIUS, .zoom = 1};
    scene_upright_size(viewport, &framing.width_px, &framing.height_px);
    return framing;
}

int scene_face_px(const struct look *look, const struct viewport *viewport) {
    struct framing framing = plain_framing(viewport);
    struct camera camera;
    camera_place(look, &framing, &camera);
    /* A face is largest when it looks at the camera. */
    return (int)ceilf(2 * camera.px_per_unit / (glm_vec3_norm(camera.eye) - 1));
}

static void find_pose(const struct scene *scene, const struct nudge *nudge, int64_t time_ns,
                      mat4 pose) {
    double yaw_deg = scene_yaw_deg(&scene->look, time_ns - scene->zero_ns) + nudge->yaw_deg;
    glm_mat4_identity(pose);
    glm_rotate_x(pose, glm_rad((float)(scene->look.pitch_deg + nudge->pitch_deg)), pose);
    glm_rotate_y(pose, glm_rad((float)yaw_deg), pose);
}

bool scene_hides_face(const struct scene *scene, const struct nudge *nudge, enum face face,
                      int64_t time_ns) {
    mat4 pose;
    vec3 normal;
    find_pose(scene, nudge, time_ns, pose);
    cube_normal(face, normal);
    glm_mat4_mulv3(pose, normal, 0, normal);
    /* An automatic camera is somewhere on +Z, depending on the screen. */
    struct point eye = scene->look.camera.is_auto ? (struct point){0, 0, 1} : scene->look.camera.at;
    return normal[0] * eye.x + normal[1] * eye.y + normal[2] * eye.z <= 0;
}

/* On whole pixels, so that it stays sharp. */
static void add_overlay(const struct overlay *overlay, const struct framing *framing, bool at_top,
                        struct draw_list *list) {
    if (!overlay->picture)
        return;
    int gap = framing->height_px / OVERLAY_GAP_SHARE;
    int left = (framing->width_px - overlay->width_px) / 2 +
               (int)lround(framing->slide * framing->width_px);
    int top = at_top ? gap : framing->height_px - gap - overlay->height_px;
    mat4 turn;
    camera_turn(framing->quarter_turns, turn);
    struct overlay_draw *draw = &list->overlays[list->overlay_count++];
    draw->overlay = *overlay;
    for (int i = 0; i < 4; i++) {
        int x = left + i / 2 * overlay->width_px, y = top + i % 2 * overlay->height_px;
        vec3 corner = {2 * (float)x / (float)framing->width_px - 1,
                       1 - 2 * (float)y / (float)framing->height_px, 0};
        glm_mat4_mulv3(turn, corner, 1, corner);
        glm_vec2_copy(corner, draw->corners[i]);
    }
}

static void add_scene(const struct scene *scene, const struct nudge *nudge, double slide,
                      const struct viewport *viewport, int64_t time_ns, struct draw_list *list) {
    struct framing framing = plain_framing(viewport);
    framing.slide = slide;
    framing.zoom = exp(nudge->log_zoom);
    framing.radius = scene->model ? scene->model_radius : OBJECT_RADIUS;
    if (scene->caption.picture)
        framing.caption_px =
            MIN_OF(scene->caption.height_px + framing.height_px / OVERLAY_GAP_SHARE,
                   framing.height_px / 2);
    add_overlay(&scene->caption, &framing, false, list);

    struct camera camera;
    mat4 pose;
    camera_place(&scene->look, &framing, &camera);
    find_pose(scene, nudge, time_ns, pose);
    struct object_draw *object = &list->objects[list->object_count++];
    object->look = scene->look;
    object->picture_px = scene_face_px(&scene->look, viewport);
    object->model = scene->model;
    if (scene->model)
        camera_view(&camera, &scene->look, pose, scene->model_radius, &object->model_placement);
    else
        cube_build(scene, &camera, pose, list, viewport->antialias, object);
}

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list) {
    *list = (struct draw_list){.left_px = margin_px(viewport, viewport->width_px),
                               .bottom_px = margin_px(viewport, viewport->height_px),
                               .background = composition->scenes[0].look.background};
    list->width_px = viewport->width_px - 2 * list->left_px;
    list->height_px = viewport->height_px - 2 * list->bottom_px;

    double share = 0;
    if (composition->slide_ns) {
        share = (double)(time_ns - composition->slide_start_ns) / (double)composition->slide_ns;
        share = CLAMP_TO(share, 0, 1);
        share = share * share * (3 - 2 * share);
        struct rgb from = list->background, to = composition->scenes[1].look.background;
        list->background =
            (struct rgb){glm_lerp(from.r, to.r, (float)share), glm_lerp(from.g, to.g, (float)share),
                         glm_lerp(from.b, to.b, (float)share)};
    }
    if (share < 1)
        add_scene(&composition->scenes[0], &composition->nudge, -share, viewport, time_ns, list);
    if (share > 0)
        add_scene(&composition->scenes[1], &(struct nudge){0}, 1 - share, viewport, time_ns, list);
    struct framing framing = plain_framing(viewport);
    add_overlay(&composition->notice, &framing, true, list);

    int *sizes_px[] = {&list->left_px, &list->bottom_px, &list->width_px, &list->height_px};
    for (int i = 0; viewport->shrunk_percent && i < COUNT_OF(sizes_px); i++)
        *sizes_px[i] = *sizes_px[i] * viewport->shrunk_percent / 100;
}
