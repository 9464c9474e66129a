/* One decoder for each format, and what they share. */
#pragma once

#include "import/decode.h"

#define CUT_SHORT "the file is cut short; copy it again"
bool decode_jpeg(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_png(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_webp(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_heif(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_svg(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_gif(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_bmp(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_tiff(const struct decode_request *request, struct decoded *out, struct error *err);

bool decode_damaged(const char *detail, struct error *err);
/* Gives a request for the form alone its answer, and returns true. */
bool decode_tell_form(const struct decode_request *request, int width_px, int height_px,
                      bool is_logo);
bool decode_row_is_see_through(const uint8_t *rgba, int width_px);
void decode_unpremultiply(GdkPixbuf *pixels);
/* Turns Cairo's ARGB words into RGBA bytes. */
void decode_from_cairo(uint8_t *pixels, size_t count);
bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err);
/* data starts with the TIFF header, or with "Exif\0\0" and then that. */
int decode_exif_orientation(const uint8_t *data, size_t size);
