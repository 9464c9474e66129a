/* Converts frames in HDR, or with wide primaries, to BT.709 in limited range. It applies the rules
 * for still pictures (see picture/cicp.h) once to a lattice of colours, and interpolates in that.
 */
#pragma once

#include <libavutil/frame.h>

#include "base/util.h"

bool tone_map_is_needed(const AVFrame *frame);

/* For frames with these colour tags. The caller frees it with g_free(). */
struct tone_map *tone_map_create(const AVFrame *frame, bool is_full_range, double peak_nits);

/* from is in 10-bit YUV 4:2:0, and to is 8-bit YUV 4:2:0 of the same even size. */
void tone_map_apply(const struct tone_map *map, const AVFrame *from, uint8_t *const to[3],
                    const int pitches[3]);
