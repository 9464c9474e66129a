/* Draws a draw list into the current GL target. Its GL objects are made on first use from what
 * the list points to, so a new renderer is all that a new context needs. */
#pragma once

#include "flat/asset.h"
#include "gpu/gpu.h"
#include "render/failure.h"
#include "scene/scene.h"

struct renderer *renderer_create(void);

/* Makes no GL call. Destroy the renderer together with its context, which frees the GL objects. */
void renderer_destroy(struct renderer *renderer);

bool renderer_draw(struct renderer *renderer, const struct draw_list *list,
                   struct draw_failure *failure);

/* One step of getting an asset onto the GPU, so that a later frame need not do it. */
struct upload {
    size_t max_bytes; /* roughly; SIZE_MAX sends the whole asset */
    int detail_px;    /* mipmap levels with more detail than this are left out */
    /* How a model or an environment will be drawn. With no look, an environment is not uploaded,
     * and a model's shaders are not compiled. */
    const struct look *look;
    struct gpu *gpu;
    bool is_multisampled, must_save; /* must_save is for look_is_lean() */
    bool is_done;
    struct draw_failure failure;
};

bool renderer_upload(struct renderer *renderer, const struct asset *asset, struct upload *step);

/* Call it before freeing an asset that was drawn or uploaded. It needs no current context. */
void renderer_forget(struct renderer *renderer, const struct asset *asset);
void renderer_forget_picture(struct renderer *renderer, const struct picture *picture);

/* Makes shaders see this date at the show's time 0. minute is as in struct local_time. */
void renderer_fix_date(struct renderer *renderer, int64_t minute);
