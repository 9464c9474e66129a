/* The kind of item that is a 3D model. */
#include <math.h>

#include "assets/builtin.h"
#include "base/clock.h"
#include "show/items/kind.h"
#include "show/items/turntable.h"

static int thousandths_of_degree(double radians) {
    return (int)lround(radians * 180 / M_PI * THOUSANDTHS);
}

static struct import_request environment_request(const struct item *item) {
    const struct item_file *file = &item->model.environment;
    struct point eye = item->look.camera.is_auto ? (struct point){0, 0, 1} : item->look.camera.at;
    return (struct import_request){
        IMPORT_ENVIRONMENT, file->path, file->is_confined ? item->root : NULL,
        .environment = {.color = (int)rgb_to_hex(item->look.light_color),
                        .exposure = (int)lround(item->look.exposure * THOUSANDTHS),
                        .eye_bearing = thousandths_of_degree(atan2(eye.x + 0.0, eye.z + 0.0)),
                        .eye_height = thousandths_of_degree(atan2(eye.y, hypot(eye.x, eye.z)))}};
}

/* The item's share of the GPU's memory, less what its backdrop takes on each screen. */
static int texture_mb(const struct live_item *live) {
    const struct screens *screens = &live->screens;
    int mb = screens->budget.item_mb;
    for (int i = 0; live->item.backdrop.path[0] && i < screens->count; i++)
        mb -= (int)lround(MIN_OF(screens->viewports[i].width_px, FACE_SIDE_MAX_PX) *
                          MIN_OF(screens->viewports[i].height_px, FACE_SIDE_MAX_PX) * 4.0 /
                          (1 << 20));
    return MAX_OF(mb, screens->budget.item_mb / 4);
}

static void start(struct live_item *live, struct playlist *playlist, struct item_start at) {
    turntable_start((struct turntable *)live, playlist, at);
    const struct item *item = &live->item;
    const struct item_model *model = &item->model;
    struct gpu_budget budget = live->screens.budget;
    struct import_request request = {
        IMPORT_MODEL, model->path, item->root,
        .model = {.texture_side_px = budget.texture_side_px,
                  .texture_mb = texture_mb(live),
                  .triangles = model->max_triangles ? model->max_triangles : budget.triangles,
                  .deformed_vertices = budget.triangles,
                  .up = (int)model->up,
                  .is_for_phong = !item->look.is_pbr,
                  .animation = model->animation}};
    live->awaits_gpu = !budget.triangles;
    slot_acquire(live, &live->slots[0], live->awaits_gpu ? NULL : &request, item->caption);
    if (item->look.is_pbr) {
        request = environment_request(item);
        live->environment = library_acquire(live->library, &request);
    }
}

/* Returns NULL while the model is lost and no other model stands in for it. */
static const struct model *shown_model(const struct live_item *live) {
    const struct library_entry *entry = slot_shown(live, 0);
    return entry && entry->request->kind == IMPORT_MODEL ? &entry->asset->model : NULL;
}

static void compose(const struct live_item *live, const struct viewport *, struct scene *scene) {
    if (scene->look.detail == DETAIL_AUTO && live->screens.budget.is_lean)
        scene->look.detail = DETAIL_LEAN;
    scene->model = shown_model(live);
    scene->object = scene->model ? OBJECT_MODEL : OBJECT_CUBE;
    if (!scene->model) {
        for (int face = 0; face < FACE_COUNT; face++) {
            const struct library_entry *stand_in = slot_shown(live, face);
            scene->faces[face] = stand_in ? &stand_in->asset->picture : builtin_picture();
        }
        return;
    }
    scene->model_size = scene->model->header.size;
    if (live->environment && live->environment->asset)
        scene->environment = &live->environment->asset->environment;
}

static double animation_s(const struct live_item *live) {
    const struct model *model = shown_model(live);
    return model && !live->is_withdrawn ? model->animation.header.duration_s : 0;
}

static struct movement movement(const struct live_item *live) {
    struct movement movement = turntable_movement(live);
    movement.is_moving |= animation_s(live) > 0;
    return movement;
}

static int64_t loop_ns(const struct live_item *live) {
    if (live->item.look.spin_deg_per_s != 0)
        return turntable_quarter_turns_ns((const struct turntable *)live, SIDE_COUNT);
    return llround(fmin(animation_s(live), 1e9) * NS_PER_S);
}

const struct item_ops model_ops = {.size = sizeof(struct turntable),
                                   .has_one_slot = true,
                                   .start = start,
                                   .compose = compose,
                                   .movement = movement,
                                   .move_on = turntable_move_on,
                                   .loop_ns = loop_ns};
