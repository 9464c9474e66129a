#include "video/yuv.h"

#include <libavutil/imgutils.h>

#include "base/util.h"

#define TILE_PX 32 /* so that the columns that are read stay in the cache */

struct yuv yuv_view(uint8_t *bytes, struct size size) {
    struct yuv view = {.size = size};
    for (int plane = 0; plane < 3; plane++) {
        view.planes[plane] = bytes + clip_frame_offset(size.width_px, size.height_px, plane);
        view.pitches[plane] = plane ? size.width_px / 2 : size.width_px;
    }
    return view;
}

struct yuv yuv_of_frame(const AVFrame *frame) {
    return (struct yuv){{frame->data[0], frame->data[1], frame->data[2]},
                        {frame->linesize[0], frame->linesize[1], frame->linesize[2]},
                        {frame->width, frame->height}};
}

struct size size_turned(struct size size, int quarter_turns) {
    return quarter_turns % 2 ? (struct size){size.height_px, size.width_px} : size;
}

static void turn_plane(const uint8_t *from, ptrdiff_t pitch, int quarter_turns, uint8_t *to,
                       int to_pitch, struct size size) {
    const ptrdiff_t steps[] = {1, -pitch, -1, pitch};
    ptrdiff_t right = steps[quarter_turns], down = steps[(quarter_turns + 3) % 4];
    from -= MIN_OF(right, 0) * (size.width_px - 1) + MIN_OF(down, 0) * (size.height_px - 1);
    for (int left = 0; left < size.width_px; left += TILE_PX) {
        int end = MIN_OF(left + TILE_PX, size.width_px);
        for (int y = 0; y < size.height_px; y++)
            for (int x = left; x < end; x++)
                to[y * to_pitch + x] = from[y * down + x * right];
    }
}

void yuv_turn(struct yuv from, int quarter_turns, struct yuv to) {
    for (int plane = 0; plane < 3; plane++) {
        struct size size = {to.size.width_px >> !!plane, to.size.height_px >> !!plane};
        if (quarter_turns % 4)
            turn_plane(from.planes[plane], from.pitches[plane], quarter_turns % 4, to.planes[plane],
                       to.pitches[plane], size);
        else
            av_image_copy_plane(to.planes[plane], to.pitches[plane], from.planes[plane],
                                from.pitches[plane], size.width_px, size.height_px);
    }
}
