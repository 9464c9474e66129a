#include "daemon/frame.h"

#include "base/clock.h"
#include "daemon/plane_stack.h"
#include "render/capture.h"

/* How much is uploaded between two frames. That is about a millisecond of copying on a Pi 3. */
#define UPLOAD_STEP_BYTES ((size_t)512 * 1024)

static struct renderer *renderer_of(struct frame_drawer *drawer) {
    if (!drawer->renderer)
        drawer->renderer = renderer_create();
    return drawer->renderer;
}

static bool has_working_gpu(const struct frame_drawer *drawer) {
    struct gpu *gpu = display_report(drawer->display).gpu;
    return gpu && !gpu_is_lost(gpu);
}

static void compose(struct frame_drawer *drawer, struct viewport *viewport, int64_t time_ns,
                    struct composition *composition) {
    show_compose(drawer->show, viewport, composition);
    struct display_report display = display_report(drawer->display);
    for (int i = 0; i < display.output_count; i++) {
        const struct output *output = display.outputs[i];
        if (output->route.connector_id != viewport->connector_id)
            continue;
        struct screen_facts facts = {
            .renderer = gpu_info(display.gpu)->renderer,
            output->quality.level == QUALITY_FULL ? NULL : quality_name(output->quality.level),
            &output->stats,
            output->clock.period_ns,
            output->clock.divisor,
            !output->is_at_rest || drawer->clips->is_on_screen};
        kms_route_title(&output->route, facts.title, sizeof facts.title);
        instruments_compose(&drawer->instruments, &facts, time_ns, viewport, composition);
    }
}

static void build(struct frame_drawer *drawer, const struct viewport *viewport, int64_t present_ns,
                  struct draw_list *list) {
    int64_t time_ns = show_advance(drawer->show, present_ns), zero_ns = show_zero_ns(drawer->show);
    struct viewport own = *viewport;
    struct composition composition;
    compose(drawer, &own, time_ns, &composition);
    int64_t change_ns = clips_attach(drawer->clips, &composition, time_ns);
    drawer->change_ns =
        drawer->is_playing && change_ns != NEVER_NS ? zero_ns + change_ns : NEVER_NS;
    clips_sound(drawer->clips, drawer->is_playing ? &composition : NULL, zero_ns);
    scene_build(&composition, &own, time_ns, list);
    if (viewport->is_underlay)
        list->layer_count = draw_list_find_flat_clip(list);
}

bool frame_stack(struct frame_drawer *drawer, const struct viewport *viewport, int64_t present_ns,
                 struct plane_stack *stack) {
    if (!drawer->clips->streams)
        return false;
    struct draw_list list;
    build(drawer, viewport, present_ns, &list);
    return plane_stack_from(&list, viewport, stack);
}

bool frame_draw(struct frame_drawer *drawer, const struct viewport *viewport, int64_t present_ns,
                struct error *err) {
    struct draw_failure failure;
    do {
        struct draw_list list;
        build(drawer, viewport, present_ns, &list);
        shader_guard_arm(&drawer->guard, &list);
        if (renderer_draw(renderer_of(drawer), &list, &failure))
            return true;
        /* A picture or model that cannot be drawn is taken out, and the frame is drawn again. */
    } while (has_working_gpu(drawer) &&
             show_reject(drawer->show, failure.part, &failure.error, clock_now_ns()));

    /* A shader error does not count as a failed frame, as a new context would refuse the same
     * shader. The display recovers from any other error. */
    *err = failure.error;
    if (failure.is_shader && has_working_gpu(drawer))
        show_add_problem(drawer->show, err);
    return failure.is_shader;
}

void frame_forget_gpu(struct frame_drawer *drawer) {
    struct gpu *gpu = display_report(drawer->display).gpu;
    drawer->guard.has_lost_gpu |= gpu && gpu_is_lost(gpu);
    renderer_destroy(drawer->renderer);
    drawer->renderer = NULL;
}

bool frame_capture(struct frame_drawer *drawer, const struct viewport *viewport, int64_t time_ns,
                   struct image *image, struct error *err) {
    struct viewport own = *viewport;
    struct composition composition;
    compose(drawer, &own, time_ns, &composition);
    clips_attach(drawer->clips, &composition, time_ns);
    return capture_frame(display_report(drawer->display).gpu, renderer_of(drawer), &composition,
                         &own, time_ns, image, err);
}

/* Before a context's first frame there is no renderer, and nothing is uploaded here. That frame
 * uploads what it needs by itself. */
static bool upload(void *context, const struct import_request *request, const struct asset *asset,
                   bool *is_done, struct error *err) {
    struct frame_drawer *drawer = context;
    struct upload step = {.max_bytes = drawer->is_animating ? UPLOAD_STEP_BYTES : SIZE_MAX,
                          .detail_px = show_detail_px(drawer->show),
                          .is_done = true};
    struct display_report display = display_report(drawer->display);
    struct look look;
    if (display.gpu && display.output_count > 0 && show_look_for(drawer->show, request, &look)) {
        const struct output *output = display.outputs[0];
        step.look = &look;
        step.gpu = display.gpu;
        step.is_multisampled = output_multisamples(output, gpu_info(display.gpu), false);
        step.must_save = quality_has_taken(&output->quality, QUALITY_LEAN);
    }
    bool ok = !drawer->renderer || renderer_upload(drawer->renderer, asset, &step);
    *is_done = step.is_done || !ok;
    if (!ok)
        *err = step.failure.error;
    return ok || !has_working_gpu(drawer); /* a lost context is no fault of the asset's */
}

static void forget(void *context, const struct asset *asset) {
    struct frame_drawer *drawer = context;
    if (drawer->renderer)
        renderer_forget(drawer->renderer, asset);
    clips_forget(drawer->clips, asset);
    shader_guard_forget(&drawer->guard, asset_part(asset));
}

static bool prepare_clip(void *context, const struct import_request *request,
                         const struct asset *asset, bool *is_ready, struct error *err) {
    return clips_prepare(((struct frame_drawer *)context)->clips, request, asset, is_ready, err);
}

struct uploader frame_uploader(struct frame_drawer *drawer) {
    return (struct uploader){drawer, upload, forget, prepare_clip};
}

static void forget_picture(void *context, const struct picture *picture) {
    struct frame_drawer *drawer = context;
    if (drawer->renderer)
        renderer_forget_picture(drawer->renderer, picture);
}

struct forgetter frame_forgetter(struct frame_drawer *drawer) {
    return (struct forgetter){drawer, forget_picture};
}
