#include "scene/scene.h"

#include <math.h>
#include <string.h>

#include "scene/cube.h"
#include "scene/hidden.h"
#include "scene/overlays.h"

#define SHADOW_DARKNESS_ON_WHITE 0.36F
#define SHADOW_DARKNESS_ON_DARK 0.7F
#define GLOW_ON_BLACK 0.2F
#define GLOW_BELOW 0.14F /* on a background darker than this, a shadow alone cannot be seen */
#define SEEN_FROM 0.03   /* how squarely a face must look at the eye, to count as seen */

/* A scene's object at one moment, and the camera that looks at it. */
struct stage {
    const struct scene *scene;
    struct pose pose;
    struct solid solid;
    struct camera camera;
};

/* zoom and slide are as in struct framing. */
static struct stage stage_for(const struct scene *scene, struct pose pose, double zoom,
                              double slide, const struct viewport *viewport) {
    struct framing framing = {.quarter_turns = viewport->quarter_turns,
                              .area = layout_for(&scene->needs, viewport).object,
                              .slide = slide,
                              .zoom = zoom};
    viewport_upright_size(viewport, &framing.width_px, &framing.height_px);
    struct stage stage = {scene, pose, .solid = solid_of(scene)};
    camera_place(&scene->look, &stage.solid, pose, &framing, &stage.camera);
    return stage;
}

int scene_face_px(const struct scene *scene, const struct viewport *viewport) {
    struct stage stage = stage_for(scene, pose_at_rest(&scene->look), 1, 0, viewport);
    /* A face is largest when it looks at the camera. */
    float distance = glm_vec3_norm(stage.camera.eye) - stage.solid.half_size[2];
    return (int)ceilf(2 * stage.camera.px_per_unit / distance);
}

bool scene_hides_face(const struct scene *scene, const struct nudge *nudge, enum face face,
                      int64_t time_ns) {
    return pose_facing(pose_at(scene, nudge, time_ns), &scene->look, face) <= 1e-4F;
}

static void add_shadow(struct stage *stage, struct draw_list *list) {
    const struct solid *solid = &stage->solid;
    float blur = solid->shadow_blur;
    mat4 to_world, to_clip;
    pose_matrix(stage->pose, to_world);
    if (blur <= 0 || glm_vec3_dot(to_world[1], stage->camera.eye) <= solid->floor_y)
        return; /* there is no shadow, or the eye is under the floor */
    struct shadow_layer *shadow = &draw_list_add(list, LAYER_SHADOW)->shadow;
    for (int i = 0; i < 2; i++) {
        shadow->core[i] = solid->shadow_core[i] / blur;
        shadow->half_size[i] = shadow->core[i] + 1;
    }
    mat4 to_object = {{blur, 0, 0, 0}, {0, 0, -blur, 0}, {0, 1, 0, 0}, {0, solid->floor_y, 0, 1}};
    glm_mat4_mulN((mat4 *[]){&stage->camera.world_to_clip, &to_world, &to_object}, 3, to_clip);
    memcpy(shadow->to_clip, to_clip, sizeof to_clip);
    if (draw_list_has(list, LAYER_BACKDROP)) {
        shadow->darkness = (SHADOW_DARKNESS_ON_DARK + SHADOW_DARKNESS_ON_WHITE) / 2;
    } else {
        float behind = rgb_brightness(list->background);
        shadow->darkness = glm_lerp(SHADOW_DARKNESS_ON_DARK, SHADOW_DARKNESS_ON_WHITE, behind);
        shadow->glow = GLOW_ON_BLACK * fmaxf(1 - behind / GLOW_BELOW, 0);
    }
}

static void add_cube(struct stage *stage, const struct viewport *viewport, struct draw_list *list) {
    struct cube_layer *cube = &draw_list_add(list, LAYER_CUBE)->cube;
    cube->look = stage->scene->look;
    cube->picture_px = scene_face_px(stage->scene, viewport);
    cube_build(stage->scene, &stage->solid, stage->pose, &stage->camera, list, viewport->antialias,
               cube);
}

static void add_model(struct stage *stage, const struct viewport *viewport, int64_t time_ns,
                      struct draw_list *list) {
    const struct scene *scene = stage->scene;
    struct model_layer *layer = &draw_list_add(list, LAYER_MODEL)->model;
    enum detail detail = scene->look.detail;
    *layer = (struct model_layer){.look = scene->look,
                                  .model = scene->model,
                                  .environment = scene->environment,
                                  .is_lean = detail == DETAIL_AUTO ? viewport->is_lean
                                                                   : detail == DETAIL_LEAN,
                                  .animation_ns = time_ns - scene->clock.zero_ns};
    mat4 to_world, to_view;
    pose_matrix(stage->pose, to_world);
    glm_translate(to_world, stage->solid.shift);
    camera_view(&stage->camera, &scene->look, to_world,
                stage->solid.radius + glm_vec3_norm((float *)scene->model_size.middle),
                &layer->placement);
    glm_mat4_mul(stage->camera.world_to_view, to_world, to_view);
    memcpy(layer->to_view, to_view, sizeof to_view);
}

static void add_object(struct stage *stage, const struct viewport *viewport, int64_t time_ns,
                       struct draw_list *list) {
    switch (stage->scene->object) {
    case OBJECT_CUBE:
        add_cube(stage, viewport, list);
        break;
    case OBJECT_MODEL:
        add_model(stage, viewport, time_ns, list);
        break;
    case OBJECT_NONE:
        break;
    }
}

unsigned scene_faces_ever_seen(const struct scene *scene, const struct viewport *viewport) {
    struct draw_list list = {.width_px = viewport->width_px, .height_px = viewport->height_px};
    const struct cube_layer *cube = &list.layers[0].cube;
    unsigned seen = 0;
    for (int yaw_deg = 0; yaw_deg < (scene->look.spin_deg_per_s != 0 ? 360 : 1); yaw_deg += 5) {
        struct pose pose =
            pose_at(scene, &(struct nudge){.yaw_deg = yaw_deg}, scene->clock.zero_ns);
        struct stage stage = stage_for(scene, pose, 1, 0, viewport);
        list.layer_count = 0;
        add_cube(&stage, viewport, &list);
        for (const struct face_draw *draw = cube->faces; draw < cube->faces + cube->face_count;
             draw++)
            if (draw->placement.eye[2] > SEEN_FROM * glm_vec3_norm((float *)draw->placement.eye))
                seen |= 1U << draw->face;
    }
    return seen;
}

static void start_list(const struct composition *composition, const struct viewport *viewport,
                       double share, struct draw_list *list) {
    struct rgb from = composition->scenes[0].look.background,
               to = composition->scenes[1].look.background;
    list->background =
        (struct rgb){glm_lerp(from.r, to.r, (float)share), glm_lerp(from.g, to.g, (float)share),
                     glm_lerp(from.b, to.b, (float)share)};
    list->left_px = viewport_margin_px(viewport, viewport->width_px);
    list->bottom_px = viewport_margin_px(viewport, viewport->height_px);
    list->width_px = viewport->width_px - 2 * list->left_px;
    list->height_px = viewport->height_px - 2 * list->bottom_px;
    list->layer_count = 0;
}

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list) {
    const struct scene *scenes = composition->scenes;
    double share = 0; /* how far the slide has come, from 0 to 1 */
    struct pose poses[2] = {pose_at(&scenes[0], &composition->nudge, time_ns)};
    if (composition->slide_ns) {
        share =
            eased((double)(time_ns - composition->slide_start_ns) / (double)composition->slide_ns);
        poses[1] = pose_at(&scenes[1], &(struct nudge){0}, time_ns);
    }
    struct stage stages[2];
    int count = 0;
    if (share < 1 && scenes[0].object != OBJECT_NONE)
        stages[count++] =
            stage_for(&scenes[0], poses[0], exp(composition->nudge.log_zoom), -share, viewport);
    if (share > 0 && scenes[1].object != OBJECT_NONE)
        stages[count++] = stage_for(&scenes[1], poses[1], 1, 1 - share, viewport);

    start_list(composition, viewport, share, list);
    struct backdrop_layer *backdrop = overlays_add_backdrop(composition, share, viewport, list);
    for (int i = 0; i < count; i++)
        add_shadow(&stages[i], list);
    for (int i = 0; i < count; i++)
        add_object(&stages[i], viewport, time_ns, list);
    overlays_add(composition, poses, share, viewport, list);

    int *sizes_px[] = {&list->left_px, &list->bottom_px, &list->width_px, &list->height_px};
    for (int i = 0; viewport->shrunk_percent && i < COUNT_OF(sizes_px); i++)
        *sizes_px[i] = *sizes_px[i] * viewport->shrunk_percent / 100;
    if (backdrop)
        backdrop->hidden = hidden_box(list);
}
