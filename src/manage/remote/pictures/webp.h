/* Makes the WebP files that the page is sent. They are opaque, and at most longer_side_px wide and
 * high. Each function returns NULL if memory is short. */
#pragma once

#include <glib.h>

#include "control/screenshot.h"

GBytes *webp_from_image(const struct image *image, int longer_side_px);
GBytes *webp_from_png(GBytes *png);
/* The picture is turned upright. */
GBytes *webp_from_screenshot(const struct screenshot *shot, int longer_side_px);
