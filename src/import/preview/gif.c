/* Each frame has its own palette, and holds only the rectangle that has changed. */
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "preview/encode.h"
#include "preview/palette.h"

#define DELAY_MAX_CS 65535

struct area {
    int left, top, right, bottom; /* inclusive */
};

/* The bounding box of the pixels that changed, or a single pixel if none did. */
static struct area find_change(const struct image *frame, const uint8_t *before) {
    struct area area = {frame->width_px, frame->height_px, 0, 0};
    for (int y = 0, at = 0; y < frame->height_px; y++)
        for (int x = 0; x < frame->width_px; x++, at += 4)
            if (!before || memcmp(frame->pixels + at, before + at, 3) != 0)
                area = (struct area){MIN(area.left, x), MIN(area.top, y), MAX(area.right, x), y};
    return area.left <= area.right ? area : (struct area){0};
}

static bool put_frame(GifFileType *gif, const struct image *frame, struct area area,
                      int duration_ms) {
    int width = area.right - area.left + 1, height = area.bottom - area.top + 1;
    size_t count = (size_t)width * (size_t)height;
    g_autofree GifByteType *indices = g_malloc(count);
    g_autofree uint8_t *pixels = g_malloc_n(count, 4);
    for (size_t y = 0, pitch = 4 * (size_t)width; y < (size_t)height; y++)
        memcpy(pixels + y * pitch,
               frame->pixels + 4 * ((y + area.top) * frame->width_px + area.left), pitch);
    GifColorType palette[PALETTE_SIZE];
    palette_choose(pixels, count, palette, indices);

    GifByteType control[4];
    EGifGCBToExtension(&(GraphicsControlBlock){DISPOSE_DO_NOT, false,
                                               MIN(duration_ms / 10, DELAY_MAX_CS),
                                               NO_TRANSPARENT_COLOR},
                       control);
    /* giflib would leak its copy of the previous frame's palette. */
    g_clear_pointer(&gif->Image.ColorMap, GifFreeMapObject);
    return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, sizeof control, control) &&
           EGifPutImageDesc(gif, area.left, area.top, width, height, false,
                            &(ColorMapObject){PALETTE_SIZE, 8, false, palette}) &&
           EGifPutLine(gif, indices, (int)count);
}

static bool put_start(GifFileType *gif, const struct image *frame) {
    static const uint8_t for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, frame->width_px, frame->height_px, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif, sizeof for_ever, for_ever) && EGifPutExtensionTrailer(gif);
}

bool preview_encode_gif(struct frame_reader *reader, int out_fd, struct error *err) {
    const struct image *frame = &reader->frame;
    int code = 0;
    GifFileType *gif = EGifOpenFileHandle(dup(out_fd), &code);
    g_autofree uint8_t *before = NULL;
    bool ok = gif && put_start(gif, frame);
    while (ok && frame_reader_next(reader)) {
        ok = put_frame(gif, frame, find_change(frame, before), reader->duration_ms);
        g_free(before);
        before = g_memdup2(frame->pixels, (size_t)frame->width_px * (size_t)frame->height_px * 4);
    }
    ok = gif && EGifCloseFile(gif, &code) && ok;
    return ok || error_set(err, "giflib cannot encode it; try a smaller --size");
}
