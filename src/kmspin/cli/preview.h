/* One loop of the show, as an animation. */
#pragma once

#include "cli/offline_show.h"
#include "cli/options.h"
#include "clips/clips.h"
#include "render/capture.h"

/* Call show_seek() with the options' time first. frame is the buffer to draw into. */
bool preview_write(const struct options *options, const struct offline_show *offline,
                   struct gpu *gpu, struct renderer *renderer, struct clips *clips,
                   struct image *frame, struct error *err);
