/* Writes an animated GIF or WebP. The helper encodes it, so that kmspin links neither library. */
#pragma once

#include "base/error.h"
#include "base/screen.h"

#define ANIMATION_PIXELS_MAX (3840 * 2160)

/* By its extension. */
bool path_is_animation(const char *path);

struct animation_file *animation_file_start(const char *path, int width_px, int height_px,
                                            struct error *err);

/* If it fails, animation_file_finish() says why. */
bool animation_file_add(struct animation_file *file, const struct image *frame, int duration_ms);

/* Call one of these. Only the first touches the file. */
bool animation_file_finish(struct animation_file *file, struct error *err);
void animation_file_abandon(struct animation_file *file);
