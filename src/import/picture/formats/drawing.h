/* What the decoders of SVG and PDF share: they draw with Cairo, at the size that is needed. */
#pragma once

#include <cairo.h>

#include "picture/decode.h"

/* Fills in request->info, and returns true. */
bool decode_report_drawing(const struct decode_request *request, struct size size, bool is_logo);

/* The size at which to rasterise a vector drawing of the given width and height. */
struct size decode_drawing_size(const struct decode_request *request, double width, double height);
/* Allocates transparent pixels, and returns a Cairo context that draws on them. */
cairo_t *decode_start_drawing(struct decoded *out, struct size size, struct error *err);
/* Destroys the context, and converts the pixels to RGBA with straight alpha. */
void decode_finish_drawing(struct decoded *out, cairo_t *cairo);
