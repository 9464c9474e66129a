/* One decoder for each format, and what they share. */
#pragma once

#include <cairo.h>

#include "picture/cicp.h"
#include "picture/decode.h"

/* Only decoding tells whether some formats have transparency. Larger ones are taken for photos. */
#define LOGO_MAX_PIXELS 1e6

decode_fn decode_jpeg, decode_png, decode_webp, decode_heif, decode_jxl, decode_tiff;
decode_fn decode_gif, decode_bmp, decode_tga, decode_svg, decode_pdf;

/* These two return false. The second is for a sound file that uses a rare part of its format. */
bool decode_damaged(const char *detail, struct error *err);
bool decode_unsupported(const char *format, const char *detail, struct error *err);

void decode_remark_on_animation(const struct decode_request *request);

/* Gives a request for the form alone its answer, and returns true. */
bool decode_report_info(const struct decode_request *request, int width_px, int height_px,
                        bool is_logo);

bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err);
/* For rows that have room for more than their pixels take in the end. Sets image->samples. */
bool decode_allocate_rows(struct decoded *out, struct deep_image *image, struct error *err);
void decode_finish_deep(struct decoded *out, const struct cicp *cicp, struct deep_image image);

void decode_unpremultiply(GdkPixbuf *pixels);

/* For what is drawn at any size: enough pixels for a sheet of this shape, a transparent surface of
 * that many, and its end. */
struct size decode_drawing_size(const struct decode_request *request, double width, double height);
cairo_t *decode_start_drawing(struct decoded *out, struct size size, struct error *err);
void decode_finish_drawing(struct decoded *out, cairo_t *cairo);

/* data starts with the TIFF header, or with "Exif\0\0" and then that. */
int decode_exif_orientation(const uint8_t *data, size_t size);
