#include "render/capture.h"

struct job {
    struct renderer *renderer;
    struct draw_list list;
};

static bool draw(void *context, struct error *err) {
    struct job *job = context;
    struct draw_failure failure;
    bool ok = renderer_draw(job->renderer, &job->list, &failure);
    if (!ok)
        *err = failure.error;
    return ok;
}

bool capture_frame(struct gpu *gpu, struct renderer *renderer,
                   const struct composition *composition, const struct viewport *viewport,
                   int64_t time_ns, struct image *image, struct error *err) {
    struct job job = {.renderer = renderer};
    scene_build(composition, viewport, time_ns, &job.list);
    return gpu_capture(gpu, image, composition->scenes[0].model || composition->scenes[1].model,
                       draw, &job, err);
}
