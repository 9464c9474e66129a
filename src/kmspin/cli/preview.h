/* One loop of the show, as an animation. */
#pragma once

#include "cli/offline_frame.h"

/* Call show_seek() with the options' time first. frame is the buffer to draw into. */
bool preview_write(const struct options *options, const struct offline_show *offline,
                   struct offline_drawer *drawer, struct image *frame, struct error *err);
