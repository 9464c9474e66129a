/* An item, with what has loaded of it, as a scene for one screen. */
#pragma once

#include "show/item_assets.h"

void item_scene(const struct item_assets *assets, const struct viewport *viewport,
                struct scene *scene);
