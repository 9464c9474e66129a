/* An animated WebP, read with libwebp, as FFmpeg has no decoder for it. */
#pragma once

#include <libavutil/frame.h>

#include "files/vfs.h"
#include "flat/clip.h"

bool animated_webp_recognises(struct vfs_file *file);

struct animated_webp *animated_webp_open(struct vfs_file *file, struct clip_facts *facts,
                                         struct error *err);

/* Gives the next frame in RGBA, with its time in nanoseconds as its time stamp. Returns 0 or one of
 * FFmpeg's codes, which is AVERROR_EOF at the end. */
int animated_webp_decode(struct animated_webp *webp, AVFrame *frame);
void animated_webp_rewind(struct animated_webp *webp);
