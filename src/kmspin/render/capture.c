#include "render/capture.h"

#include <errno.h>
#include <stdlib.h>

/* The usual four sample positions for multisampling, in pixels. */
static const float samples[4][2] = {
    {-0.125F, -0.375F}, {0.375F, -0.125F}, {0.125F, 0.375F}, {-0.375F, 0.125F}};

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

static void shift_models(struct draw_list *list, const float by_px[2]) {
    const float by[] = {2 * by_px[0] / (float)list->width_px,
                        2 * by_px[1] / (float)list->height_px};
    for (int i = 0; i < list->layer_count; i++) {
        float *to_clip = list->layers[i].model.placement.to_clip;
        for (int cell = 0; list->layers[i].kind == LAYER_MODEL && cell < 8; cell++)
            to_clip[cell / 2 * 4 + cell % 2] += by[cell % 2] * to_clip[cell / 2 * 4 + 3];
    }
}

/* GLES 2 cannot multisample into memory. This draws the frame once for each sample, and moves only
 * the models, so that text stays sharp. */
static bool capture_smoothly(struct gpu *gpu, const struct job *job, struct image *image,
                             struct error *err) {
    size_t count = (size_t)image->width_px * (size_t)image->height_px * 4;
    uint16_t *sums = calloc(count, sizeof *sums);
    if (!sums)
        return error_system(err, ENOMEM, "there is not enough memory for a picture of that size");
    bool ok = true;
    for (int sample = 0; ok && sample < COUNT_OF(samples); sample++) {
        struct job shifted = *job;
        shift_models(&shifted.list, samples[sample]);
        ok = gpu_capture(gpu, image, true, draw, &shifted, err);
        for (size_t i = 0; ok && i < count; i++)
            sums[i] += image->pixels[i];
    }
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = (uint8_t)((sums[i] + 2) / COUNT_OF(samples));
    free(sums);
    return ok;
}

bool capture_frame(struct gpu *gpu, struct renderer *renderer,
                   const struct composition *composition, const struct viewport *viewport,
                   int64_t time_ns, struct image *image, struct error *err) {
    struct job job = {.renderer = renderer};
    scene_build(composition, viewport, time_ns, &job.list);
    bool has_model = draw_list_has(&job.list, LAYER_MODEL);
    return has_model && viewport->antialias ? capture_smoothly(gpu, &job, image, err)
                                            : gpu_capture(gpu, image, has_model, draw, &job, err);
}
