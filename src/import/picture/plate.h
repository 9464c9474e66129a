/* Draws an overlay with Cairo, on a plate: a translucent rectangle with round corners. */
#pragma once

#include <cairo.h>

#include "base/color.h"
#include "base/screen.h"

/* Fills the image, which must be transparent, with a plate. The caller may draw on the plate with
 * the result, and must then call plate_finish(). */
cairo_t *plate_start(struct image image, double radius_px, struct rgb color, double opacity);
void plate_finish(cairo_t *cairo, struct image image);
