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

/* Call before freeing a picture that was drawn. Needs no current context. */
void renderer_forget(struct renderer *renderer, const struct picture *picture);
