#include "picture/formats/drawing.h"

#include <math.h>

#include "picture/formats/decoder.h"

#define DRAWING_SIDE_MAX_PX 8192

bool decode_report_drawing(const struct decode_request *request, struct size size, bool is_logo) {
    *request->info =
        (struct picture_info){size.width_px, size.height_px, is_logo, .is_drawing = true};
    return true;
}

struct size decode_drawing_size(const struct decode_request *request, double width, double height) {
    if (request->space.width_px)
        return size_fitted(width / height, request->space);
    double side = request->on_shorter_side ? fmin(width, height) : fmax(width, height);
    double scale = fmin(request->enough_px / side, DRAWING_SIDE_MAX_PX / fmax(width, height));
    return (struct size){(int)fmax(round(width * scale), 1), (int)fmax(round(height * scale), 1)};
}

cairo_t *decode_start_drawing(struct decoded *out, struct size size, struct error *err) {
    if (!decode_allocate(out, true, size.width_px, size.height_px, err))
        return NULL;
    gdk_pixbuf_fill(out->pixels, 0);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(gdk_pixbuf_get_pixels(out->pixels), CAIRO_FORMAT_ARGB32,
                                            size.width_px, size.height_px, size.width_px * 4);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cairo;
}

void decode_finish_drawing(struct decoded *out, cairo_t *cairo) {
    cairo_destroy(cairo);
    pixels_from_cairo(gdk_pixbuf_get_pixels(out->pixels),
                      gdk_pixbuf_get_byte_length(out->pixels) / 4);
    decode_unpremultiply(out->pixels);
}
