/* Draws an offline show into memory, as a screen would show it. */
#pragma once

#include "cli/offline_show.h"
#include "clips/clips.h"
#include "instruments/instruments.h"
#include "render/capture.h"

struct offline_drawer {
    struct gpu *gpu;
    struct renderer *renderer;
    struct clips clips;
    struct instruments instruments;
};

/* The drawer must stay where it is until offline_drawer_end(). */
bool offline_drawer_start(struct offline_drawer *drawer, const struct options *options,
                          const struct device_settings *settings, struct error *err);
void offline_drawer_end(struct offline_drawer *drawer);

/* For offline_show_start(). */
struct uploader offline_drawer_uploader(struct offline_drawer *drawer);

/* The show has been brought to time_ns. The image has the size of its screen. */
bool offline_drawer_draw(struct offline_drawer *drawer, const struct show *show, int64_t time_ns,
                         struct image *image, struct error *err);
