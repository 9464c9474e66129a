#include "scene/scene.h"

#include <math.h>
#include <string.h>

#include "scene/cube.h"
#include "scene/hidden.h"
#include "scene/overlays.h"

#define SHADOW_DARKNESS_ON_WHITE 0.36F
#define SHADOW_DARKNESS_ON_DARK 0.7F
#define GLOW_ON_BLACK 0.2F
#define GLOW_BELOW 0.14F /* the brightness of a background on which a shadow alone can be seen */
#define SEEN_FROM 0.03   /* how squarely a face must look at the eye, to count as seen */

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

struct layout scene_layout(const struct layout_needs *needs, const struct viewport *viewport) {
    int width_px, height_px;
    scene_upright_size(viewport, &width_px, &height_px);
    return layout_make(needs, width_px, height_px);
}

static struct framing plain_framing(const struct scene *scene, const struct viewport *viewport) {
    struct framing framing = {.quarter_turns = viewport->quarter_turns,
                              .area = scene_layout(&scene->needs, viewport).object,
                              .zoom = 1};
    scene_upright_size(viewport, &framing.width_px, &framing.height_px);
    return framing;
}

int scene_face_px(const struct scene *scene, const struct viewport *viewport) {
    struct framing framing = plain_framing(scene, viewport);
    struct solid solid = solid_of(scene);
    struct camera camera;
    camera_place(&scene->look, &solid, pose_at_rest(&scene->look), &framing, &camera);
    /* A face is largest when it looks at the camera. */
    return (int)ceilf(2 * camera.px_per_unit / (glm_vec3_norm(camera.eye) - solid.half_size[2]));
}

bool scene_hides_face(const struct scene *scene, const struct nudge *nudge, enum face face,
                      int64_t time_ns) {
    return pose_facing(pose_at(scene, nudge, time_ns), &scene->look, face) <= 1e-4F;
}

static void build_shadow(const struct solid *solid, struct pose pose, struct camera *camera,
                         const struct draw_list *list, struct shadow_draw *shadow) {
    float blur = solid->shadow_blur;
    mat4 to_world, to_clip;
    pose_matrix(pose, to_world);
    if (blur <= 0 || glm_vec3_dot(to_world[1], camera->eye) <= solid->floor_y)
        return; /* there is none, or the eye is under the floor */
    for (int i = 0; i < 2; i++) {
        shadow->core[i] = solid->shadow_core[i] / blur;
        shadow->half_size[i] = shadow->core[i] + 1;
    }
    mat4 to_object = {{blur, 0, 0, 0}, {0, 0, -blur, 0}, {0, 1, 0, 0}, {0, solid->floor_y, 0, 1}};
    glm_mat4_mulN((mat4 *[]){&camera->world_to_clip, &to_world, &to_object}, 3, to_clip);
    memcpy(shadow->to_clip, to_clip, sizeof to_clip);
    float behind = rgb_brightness(list->background);
    shadow->darkness = list->backdrop.count > 0
                           ? (SHADOW_DARKNESS_ON_DARK + SHADOW_DARKNESS_ON_WHITE) / 2
                           : glm_lerp(SHADOW_DARKNESS_ON_DARK, SHADOW_DARKNESS_ON_WHITE, behind);
    shadow->glow = list->backdrop.count > 0 ? 0 : GLOW_ON_BLACK * fmaxf(1 - behind / GLOW_BELOW, 0);
}

static void add_object(const struct scene *scene, int64_t time_ns, struct pose pose, double zoom,
                       double slide, const struct viewport *viewport, struct draw_list *list) {
    if (scene->is_empty)
        return;
    struct framing framing = plain_framing(scene, viewport);
    framing.slide = slide;
    framing.zoom = zoom;
    struct solid solid = solid_of(scene);
    struct camera camera;
    camera_place(&scene->look, &solid, pose, &framing, &camera);

    struct object_draw *object = &list->objects[list->object_count++];
    object->look = scene->look;
    object->model = scene->model;
    build_shadow(&solid, pose, &camera, list, &object->shadow);
    if (scene->model) {
        mat4 to_world, to_view;
        pose_matrix(pose, to_world);
        glm_translate(to_world, solid.shift);
        camera_view(&camera, &scene->look, to_world,
                    solid.radius + glm_vec3_norm((float *)scene->model_size.middle),
                    &object->model_placement);
        glm_mat4_mul(camera.world_to_view, to_world, to_view);
        memcpy(object->to_view, to_view, sizeof to_view);
        object->animation_ns = time_ns - scene->zero_ns;
        object->environment = scene->environment;
        object->is_lean = scene->look.detail == DETAIL_AUTO ? viewport->is_lean
                                                            : scene->look.detail == DETAIL_LEAN;
    } else {
        object->picture_px = scene_face_px(scene, viewport);
        cube_build(scene, &solid, pose, &camera, list, viewport->antialias, object);
    }
}

unsigned scene_faces_ever_seen(const struct scene *scene, const struct viewport *viewport) {
    unsigned seen = 0;
    for (int yaw_deg = 0; yaw_deg < (scene->look.spin_deg_per_s != 0 ? 360 : 1); yaw_deg += 5) {
        struct draw_list list = {.width_px = viewport->width_px, .height_px = viewport->height_px};
        struct pose pose = pose_at(scene, &(struct nudge){.yaw_deg = yaw_deg}, scene->zero_ns);
        add_object(scene, 0, pose, 1, 0, viewport, &list);
        for (int i = 0; i < list.objects[0].face_count; i++) {
            const struct face_draw *draw = &list.objects[0].faces[i];
            if (draw->placement.eye[2] > SEEN_FROM * glm_vec3_norm((float *)draw->placement.eye))
                seen |= 1U << draw->face;
        }
    }
    return seen;
}

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list) {
    const struct scene *scenes = composition->scenes;
    memset(list, 0, sizeof *list);
    list->left_px = margin_px(viewport, viewport->width_px);
    list->bottom_px = margin_px(viewport, viewport->height_px);
    list->width_px = viewport->width_px - 2 * list->left_px;
    list->height_px = viewport->height_px - 2 * list->bottom_px;
    list->background = scenes[0].look.background;

    double share = 0;
    struct pose poses[2] = {pose_at(&scenes[0], &composition->nudge, time_ns)};
    if (composition->slide_ns) {
        share =
            eased((double)(time_ns - composition->slide_start_ns) / (double)composition->slide_ns);
        poses[1] = pose_at(&scenes[1], &(struct nudge){0}, time_ns);
        struct rgb from = list->background, to = scenes[1].look.background;
        list->background =
            (struct rgb){glm_lerp(from.r, to.r, (float)share), glm_lerp(from.g, to.g, (float)share),
                         glm_lerp(from.b, to.b, (float)share)};
    }
    int width_px, height_px;
    scene_upright_size(viewport, &width_px, &height_px);
    overlays_build(composition, poses, share, width_px, height_px, viewport->quarter_turns, list);
    if (share < 1)
        add_object(&scenes[0], time_ns, poses[0], exp(composition->nudge.log_zoom), -share,
                   viewport, list);
    if (share > 0)
        add_object(&scenes[1], time_ns, poses[1], 1, 1 - share, viewport, list);

    int *sizes_px[] = {&list->left_px, &list->bottom_px, &list->width_px, &list->height_px};
    for (int i = 0; viewport->shrunk_percent && i < COUNT_OF(sizes_px); i++)
        *sizes_px[i] = *sizes_px[i] * viewport->shrunk_percent / 100;
    if (list->backdrop.count > 0)
        list->backdrop.hidden = hidden_box(list);
}
