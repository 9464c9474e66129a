/* Encodes the frames of a converted copy, as coarsely as it can while no loss is seen. Coarse
 * frames are quicker to decode. An encoder lasts as long as its process. */
#pragma once

#include "video/copy.h"

struct encoder *encoder_create(struct size size, struct error *err);

/* Returns the space for the next frame. */
bool encoder_begin_frame(struct encoder *encoder, struct yuv *space, struct error *err);

/* Encodes that frame, and completes its record, whose news the caller has filled in. Returns the
 * data, which lasts until the next frame, or NULL. */
const uint8_t *encoder_end_frame(struct encoder *encoder, struct copy_record *record,
                                 struct error *err);
