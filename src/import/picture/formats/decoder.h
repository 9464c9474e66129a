/* One decoder for each format, and what they share. */
#pragma once

#include "picture/cicp.h"
#include "picture/decode.h"

/* In some formats, only decoding shows whether a picture has transparency. A picture with more
 * pixels than this is assumed to be a photo, and is not decoded to find out. */
#define LOGO_MAX_PIXELS 1e6

decode_fn decode_jpeg, decode_png, decode_webp, decode_heif, decode_jxl;
decode_fn decode_gif, decode_bmp, decode_tga;
decode_fn decode_tiff, decode_svg, decode_pdf; /* these are in modules */

/* Reports a damaged file, and returns false. */
bool decode_damaged(const char *detail, struct error *err);
/* Reports a valid file that uses a rare feature of its format, and returns false. */
bool decode_unsupported(const char *format, const char *detail, struct error *err);

void decode_remark_on_animation(const struct decode_request *request);

/* Fills in request->info, and returns true. */
bool decode_report_info(const struct decode_request *request, int width_px, int height_px,
                        bool is_logo);

/* 1, 2, 4 or 8: by how much a decoder may divide both sides of a picture. */
int decode_shrink_factor(const struct decode_request *request, int width_px, int height_px);

bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err);
/* Allocates rows of image->pitch bytes, which may be more than the final 8-bit pixels take. Sets
 * image->samples. */
bool decode_allocate_rows(struct decoded *out, struct deep_image *image, struct error *err);
void decode_finish_deep(struct decoded *out, const struct cicp *cicp, struct deep_image image);

void decode_unpremultiply(GdkPixbuf *pixels);

/* data starts with a TIFF header, which may be preceded by "Exif\0\0". */
int decode_exif_orientation(const uint8_t *data, size_t size);
