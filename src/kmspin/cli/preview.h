/* One loop of the show, as an animation. */
#pragma once

#include "cli/offline_show.h"
#include "cli/options.h"
#include "render/capture.h"

/* The show must have been sought to the options' time. frame is room to draw in. */
bool preview_write(const struct options *options, const struct offline_show *offline,
                   struct gpu *gpu, struct renderer *renderer, struct image *frame,
                   struct error *err);
