/* Limits on the helper's resources, and checks that refuse work which would exceed them. */
#pragma once

#include "base/error.h"

#define MEGABYTE (INT64_C(1024) * 1024)
#define PICTURE_MAX_MEGAPIXELS 250
#define PICTURE_MAX_BYTES (256 * MEGABYTE)

#define EMPTY_FILE "the file is empty; copy it again"
#define CUT_SHORT "the file is cut short; copy it again"

/* Caps this process's memory, and closes the descriptors above last_kept_fd. From then on, if a
 * library aborts because an allocation failed, the process exits with a temporary failure. */
void limits_apply(int last_kept_fd);

/* Refuses work that needs more memory than the cap. The message names the limit. */
bool limits_allow_memory(int64_t bytes, struct error *err);

/* The same for a picture that takes bytes_per_pixel while it is decoded. Also refuses a picture
 * that has too many pixels. */
bool limits_allow_picture(int64_t width_px, int64_t height_px, double bytes_per_pixel,
                          struct error *err);

/* Sets a temporary out-of-memory error, and returns false. */
bool limits_no_memory(struct error *err);
/* Reports a damaged file, and returns false. A decoder that runs out of memory often blames the
 * file, so this reports a lack of memory instead if errno is ENOMEM. */
bool limits_damaged(const char *detail, const char *advice, struct error *err);
