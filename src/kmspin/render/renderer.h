/* Draws a draw list into the current GL target. Its GL objects are made on first use from what
 * the list points to, so a new renderer is all that a new context needs. */
#pragma once

#include "render/failure.h"
#include "scene/scene.h"

struct renderer *renderer_create(void);

/* Makes no GL call. Destroy it together with its context, which frees the GL objects. */
void renderer_destroy(struct renderer *renderer);

bool renderer_draw(struct renderer *renderer, const struct draw_list *list,
                   struct draw_failure *failure);

/* One step of getting something onto the GPU, so that a later frame need not. */
struct upload {
    size_t max_bytes; /* about; SIZE_MAX for all of it */
    bool is_done;
    struct draw_failure failure;
};

bool renderer_upload_picture(struct renderer *renderer, const struct picture *picture,
                             int detail_px, struct upload *step);
bool renderer_upload_model(struct renderer *renderer, const struct model *model,
                           struct upload *step);

/* Call before freeing what was drawn or uploaded; any of the three may be zero. It needs no current
 * context. */
void renderer_forget(struct renderer *renderer, const struct picture *picture,
                     const struct model *model, const struct environment *environment);
