#include "picture/plate.h"

#include <math.h>

#include "picture/decoded.h"

cairo_t *plate_start(struct image image, double radius_px, struct rgb color, double opacity) {
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        image.pixels, CAIRO_FORMAT_ARGB32, image.width_px, image.height_px, image.width_px * 4);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(cairo, corner == 0 || corner == 3 ? image.width_px - radius_px : radius_px,
                  corner < 2 ? image.height_px - radius_px : radius_px, radius_px, corner * M_PI_2,
                  (corner + 1) * M_PI_2);
    cairo_set_source_rgba(cairo, color.r, color.g, color.b, opacity);
    cairo_fill(cairo);
    return cairo;
}

void plate_finish(cairo_t *cairo, struct image image) {
    cairo_destroy(cairo);
    pixels_from_cairo(image.pixels, (size_t)image.width_px * (size_t)image.height_px);
}
