/* What can be found out about a clip only by decoding some of it. The reader has been started. */
#pragma once

#include "video/shaper.h"

/* Makes the frame that is due at time_ns the reader's current frame. */
bool survey_go_to(struct reader *reader, int64_t time_ns, struct error *err);

/* The same, but it may settle for an earlier frame, as it decodes only a few. */
bool survey_go_near(struct reader *reader, int64_t time_ns, struct error *err);

/* Finds a frame that shows something, as a clip may fade in. That frame becomes the current one. */
bool survey_find_typical(struct reader *reader, struct error *err);

/* Chooses the grey for bars and for what is transparent. The current frame may change. */
bool survey_choose_backing(struct reader *reader, uint32_t *backing, struct error *err);

/* Decodes and shapes frames for a moment, and gives the share of one core that playing would take.
 * planes is space for a frame. A short clip is decoded to its end, which also finds any damage. */
bool survey_measure_load(struct reader *reader, struct shaper *shaper, uint8_t *planes,
                         int32_t *load_percent, struct error *err);
