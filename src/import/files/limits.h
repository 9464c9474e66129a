/* What the helper may use, and what it refuses to try. */
#pragma once

#include "base/error.h"

#define MEGABYTE (INT64_C(1024) * 1024)
#define PICTURE_MAX_MEGAPIXELS 250
#define PICTURE_MAX_BYTES (256 * MEGABYTE)

#define EMPTY_FILE "the file is empty; copy it again"
#define CUT_SHORT "the file is cut short; copy it again"

/* Caps this process's memory, and closes all that it inherited. From then on, an allocation that a
 * library cannot do without ends the process with a temporary failure. */
void limits_apply(void);

/* Refuses, by naming the limit, work that needs more memory than the cap. */
bool limits_allow_memory(int64_t bytes, struct error *err);

/* The same for a picture that takes bytes_per_pixel while it is decoded. */
bool limits_allow_picture(int64_t width_px, int64_t height_px, double bytes_per_pixel,
                          struct error *err);

/* These return false. A decoder that runs out of memory often calls the file damaged, so the second
 * says that only if no allocation has failed since errno was last cleared. */
bool limits_no_memory(struct error *err);
bool limits_damaged(const char *detail, const char *advice, struct error *err);
