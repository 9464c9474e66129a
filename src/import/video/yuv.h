/* Frames in the layout of struct clip_frame, which this helper may write to. */
#pragma once

#include <libavutil/frame.h>

#include "base/screen.h"
#include "picture/size.h"

struct yuv {
    uint8_t *planes[4]; /* libswscale reads a fourth member of these two */
    int pitches[4];
    struct size size;
};

struct yuv yuv_view(uint8_t *bytes, struct size size);

struct yuv yuv_of_frame(const AVFrame *frame); /* which is in 8-bit YUV 4:2:0 */

struct size size_turned(struct size size, int quarter_turns);

/* Turns a frame clockwise. to has the size that results. */
void yuv_turn(struct yuv from, int quarter_turns, struct yuv to);
