#include "app/still.h"

struct job {
    struct renderer *renderer;
    struct draw_list list;
};

static bool draw(void *context, struct error *err) {
    struct job *job = context;
    return renderer_draw(job->renderer, &job->list, err);
}

bool still_draw(struct gpu *gpu, struct renderer *renderer, const struct staging *staging,
                const struct viewport *viewport, int64_t time_ns, struct image *image,
                struct error *err) {
    struct job job = {.renderer = renderer};
    scene_build(staging, viewport, time_ns, &job.list);
    return gpu_capture(gpu, image, staging->scenes[0].model || staging->scenes[1].model, draw, &job,
                       err);
}
