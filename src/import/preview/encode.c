#include "preview/encode.h"

#include <glib.h>

#include "flat/file.h"

bool preview_encode(FILE *in, int out_fd, struct error *err) {
    struct preview_header header;
    if (fread(&header, sizeof header, 1, in) != 1 || header.format > PREVIEW_WEBP)
        return error_set(err, FLAT_OTHER_RELEASE);
    g_autofree uint8_t *pixels = g_malloc_n(header.width_px, (size_t)header.height_px * 4);
    struct frame_reader reader = {in, {(int)header.width_px, (int)header.height_px, pixels}, 0};
    return header.format == PREVIEW_GIF ? preview_encode_gif(&reader, out_fd, err)
                                        : preview_encode_webp(&reader, out_fd, err);
}
