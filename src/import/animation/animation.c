#include "import/animation/animation.h"

#include <glib.h>

#include "flat/file.h"

bool animation_encode(FILE *in, int out_fd, struct error *err) {
    struct animation_header header;
    if (fread(&header, sizeof header, 1, in) != 1 || header.format > ANIMATION_WEBP)
        return error_set(err, FLAT_OTHER_RELEASE);
    g_autofree uint8_t *pixels = g_malloc_n(header.width_px, (size_t)header.height_px * 4);
    struct frame_reader reader = {in, {(int)header.width_px, (int)header.height_px, pixels}, 0};
    return header.format == ANIMATION_GIF ? animation_encode_gif(&reader, out_fd, err)
                                          : animation_encode_webp(&reader, out_fd, err);
}
