#include "text/arrow.h"

#include "picture/plate.h"
#include "picture/texture.h"

/* White on a dark disc with a light rim, so that it shows on any background. */
bool import_arrow(struct result *result, const struct import_request *request, struct error *) {
    int side_px =
        CLAMP_TO(MIN_OF(request->box.width_px, request->box.height_px), 1, FACE_SIDE_MAX_PX);
    struct image image = texture_reserve(result, side_px, side_px, false);
    cairo_t *cairo = plate_start(image, side_px / 2.0, (struct rgb){0, 0, 0}, 0.62);
    cairo_translate(cairo, side_px / 2.0, side_px / 2.0);
    cairo_scale(cairo, request->subject[0] == '<' ? -side_px : side_px, side_px);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_set_line_width(cairo, 0.02);
    cairo_arc(cairo, 0, 0, 0.49, 0, 2 * M_PI);
    cairo_stroke(cairo);
    cairo_set_line_width(cairo, 0.08);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_move_to(cairo, -0.07, -0.21);
    cairo_line_to(cairo, 0.14, 0);
    cairo_line_to(cairo, -0.07, 0.21);
    cairo_stroke(cairo);
    plate_finish(cairo, image);
    return true;
}
