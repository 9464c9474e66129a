/* Draws a draw list into the current GL target. Its GL objects are made on first use from what
 * the list points to, so a new renderer is all that a new context needs. */
#pragma once

#include "base/error.h"
#include "scene/scene.h"

struct renderer *renderer_create(void);

/* Makes no GL call. Destroy it together with its context, which frees the GL objects. */
void renderer_destroy(struct renderer *renderer);

/* err->code is ENOMEM if the GPU ran out of memory. */
bool renderer_draw(struct renderer *renderer, const struct draw_list *list, struct error *err);

/* Upload about max_bytes more, so that a later frame need not. They return whether all is there. */
bool renderer_warm_picture(struct renderer *renderer, const struct picture *picture, int detail_px,
                           size_t max_bytes);
bool renderer_warm_model(struct renderer *renderer, const struct model *model, size_t max_bytes);

/* Call before freeing what was drawn or warmed. They need no current context. */
void renderer_forget_picture(struct renderer *renderer, const struct picture *picture);
void renderer_forget_model(struct renderer *renderer, const struct model *model);
