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

int scene_face_px(const struct scene *scene, const struct viewport *viewport) {
    if (scene->look.has_own_shapes) {
        struct rect area = layout_for(&scene->needs, PLACING_SHOWROOM, viewport).object;
        return (int)ceil(MAX_OF(area.width_px, area.height_px) * scene->look.size);
    }
    struct stage stage =
        stage_for((struct shot){scene, pose_at_rest(&scene->look), 1, 0}, viewport);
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
    pose_matrix(stage->shot.pose, to_world);
    if (stage->shot.scene->object == OBJECT_NONE || stage->flat != FACE_COUNT || blur <= 0 ||
        glm_vec3_dot(to_world[1], stage->camera.eye) <= solid->floor_y)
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
    float strength = (1 - (float)stage->fullness) * (1 - stage->transparency);
    shadow->darkness *= strength;
    shadow->glow *= strength;
}

static struct rgb mix_colors(struct rgb from, struct rgb to, double share) {
    return (struct rgb){glm_lerp(from.r, to.r, (float)share), glm_lerp(from.g, to.g, (float)share),
                        glm_lerp(from.b, to.b, (float)share)};
}

/* At full screen a picture has exactly its own colours, whatever the light and the tint. */
static void fade_light(struct cube_layer *cube, float fullness) {
    cube->look.color = mix_colors(cube->look.color, (struct rgb){1, 1, 1}, fullness);
    cube->look.light_color = mix_colors(cube->look.light_color, (struct rgb){1, 1, 1}, fullness);
    for (struct face_draw *face = cube->faces; face < cube->faces + cube->face_count; face++) {
        face->ambient = glm_lerp(face->ambient, 1, fullness);
        face->diffuse *= 1 - fullness;
        face->specular *= 1 - fullness;
    }
}

static void add_cube(struct stage *stage, const struct viewport *viewport, struct draw_list *list) {
    const struct scene *scene = stage->shot.scene;
    struct cube_layer *cube = &draw_list_add(list, LAYER_CUBE)->cube;
    cube->look = scene->look;
    cube->lighting = scene->lighting;
    cube->time_ns = list->time_ns;
    glm_vec3_copy(stage->camera.eye, cube->eye);
    cube->picture_px = scene_face_px(scene, viewport);
    cube_build(scene, &stage->solid, stage->shot.pose, &stage->camera, list, viewport->antialias,
               cube);
    fade_light(cube, (float)stage->fullness);
    cube->transparency = stage->transparency;
    for (struct face_draw *face = cube->faces; face < cube->faces + cube->face_count; face++)
        for (int i = 0; i < face->edges.count; i++)
            face->edges.vertices[i].opacity *= 1 - stage->transparency;
}

static void add_model(struct stage *stage, const struct viewport *viewport, int64_t time_ns,
                      struct draw_list *list) {
    const struct scene *scene = stage->shot.scene;
    struct model_layer *layer = &draw_list_add(list, LAYER_MODEL)->model;
    *layer = (struct model_layer){.look = scene->look,
                                  .model = scene->model,
                                  .environment = scene->environment,
                                  .is_lean = look_is_lean(&scene->look, viewport->is_lean),
                                  .animation_ns = time_ns - scene->clock.zero_ns};
    mat4 to_world, to_view;
    pose_matrix(stage->shot.pose, to_world);
    glm_translate(to_world, stage->solid.shift);
    camera_view(&stage->camera, &scene->look, to_world,
                stage->solid.radius + glm_vec3_norm((float *)scene->model_size.middle),
                &layer->placement);
    glm_mat4_mul(stage->camera.world_to_view, to_world, to_view);
    memcpy(layer->to_view, to_view, sizeof to_view);
    layer->transparency = stage->transparency;
    for (float *z = layer->placement.to_clip + 2;
         stage->depth_half && z < layer->placement.to_clip + 16; z += 4)
        *z = (*z + (float)stage->depth_half * z[1]) / 2;
}

static void add_object(struct stage *stage, const struct viewport *viewport, int64_t time_ns,
                       struct draw_list *list) {
    switch (stage->shot.scene->object) {
    case OBJECT_CUBE:
        if (stage->flat != FACE_COUNT)
            overlays_add_flat(stage, viewport, list);
        else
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
        struct stage stage = stage_for((struct shot){scene, pose, 1, 0}, viewport);
        list.layer_count = 0;
        add_cube(&stage, viewport, &list);
        for (const struct face_draw *draw = cube->faces; draw < cube->faces + cube->face_count;
             draw++)
            if (draw->placement.eye[2] > SEEN_FROM * glm_vec3_norm((float *)draw->placement.eye))
                seen |= 1U << draw->face;
    }
    return seen;
}

static void start_list(const struct viewport *viewport, struct draw_list *list) {
    list->left_px = viewport_margin_px(viewport, viewport->width_px);
    list->bottom_px = viewport_margin_px(viewport, viewport->height_px);
    list->width_px = viewport->width_px - 2 * list->left_px;
    list->height_px = viewport->height_px - 2 * list->bottom_px;
    list->shader_budget_us = viewport->shader_budget_us;
    list->shader_percent = viewport->shader_percent;
    list->layer_count = 0;
}

static bool covers_screen(const struct stage *stage, const struct viewport *viewport) {
    int width_px, height_px;
    viewport_upright_size(viewport, &width_px, &height_px);
    const struct side *sides = stage->shot.scene->sides;
    return stage->flat != FACE_COUNT && sides[stage->flat].full.width_px == width_px &&
           sides[stage->flat].full.height_px == height_px;
}

/* Returns the number of stages. In a fade, the second stage lies over the first. Copying a frame to
 * mix it would be exact, but makes v3d wait for the GPU and takes vc4 four passes. */
static int find_stages(const struct frame_plan *plan, const struct viewport *viewport,
                       struct stage stages[2]) {
    bool first_is_gone = plan->share >= 1 && !plan->is_joined;
    stages[0] = stage_for(plan->shots[first_is_gone], viewport);
    if (first_is_gone || plan->share <= 0 || plan->is_joined)
        return 1;
    stages[1] = stage_for(plan->shots[1], viewport);
    if (!plan->fades)
        return 2;
    float share = (float)plan->share;
    if (covers_screen(&stages[0], viewport) && !covers_screen(&stages[1], viewport)) {
        struct stage covering = stages[0];
        stages[0] = stages[1];
        stages[1] = covering;
        share = 1 - share;
    }
    /* The lower stage fades late, so that little of the background shows through both. */
    stages[0].transparency = covers_screen(&stages[1], viewport) ? 0 : share * share;
    stages[1].transparency = 1 - share;
    stages[0].depth_half = 1;
    stages[1].depth_half = -1;
    return 2;
}

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list) {
    struct frame_plan plan;
    frame_plan_at(composition, time_ns, &plan);
    const struct scene *first = &composition->scenes[0], *second = plan.shots[1].scene;
    list->background = mix_colors(first->look.background, second->look.background, plan.share);
    start_list(viewport, list);
    list->time_ns = time_ns;

    struct stage stages[2];
    int count = find_stages(&plan, viewport, stages);
    struct backdrop_layer *backdrop = NULL;
    if (!covers_screen(&stages[0], viewport) || stages[0].transparency > 0)
        backdrop =
            overlays_add_backdrop((const struct picture *[]){first->backdrop, second->backdrop},
                                  plan.share, viewport, list);
    for (int i = 0; i < count; i++)
        add_shadow(&stages[i], list);
    for (int i = 0; i < count; i++)
        add_object(&stages[i], viewport, time_ns, list);
    overlays_add(&plan, composition, viewport, list);

    int *sizes_px[] = {&list->left_px, &list->bottom_px, &list->width_px, &list->height_px};
    for (int i = 0; viewport->shrunk_percent && i < COUNT_OF(sizes_px); i++)
        *sizes_px[i] = *sizes_px[i] * viewport->shrunk_percent / 100;
    if (backdrop && !plan.fades)
        backdrop->hidden = hidden_box(list);
}
