/* Drawing one frame of a scene into memory. */
#pragma once

#include "gpu/gpu.h"
#include "render/renderer.h"

/* image has the viewport's size. */
bool capture_frame(struct gpu *gpu, struct renderer *renderer,
                   const struct composition *composition, const struct viewport *viewport,
                   int64_t time_ns, struct image *image, struct error *err);
