/* Writes an animated GIF or WebP. The helper encodes it, so that kmspin links neither library. */
#pragma once

#include "base/error.h"
#include "base/screen.h"

#define PREVIEW_PIXELS_MAX (3840 * 2160)

/* By its extension. */
bool path_is_preview(const char *path);

struct preview_file *preview_file_start(const char *path, int width_px, int height_px,
                                        struct error *err);

/* If it fails, preview_file_finish() says why. */
bool preview_file_add(struct preview_file *file, const struct image *frame, int duration_ms);

/* Waits for the encoder, writes the file and frees the struct. */
bool preview_file_finish(struct preview_file *file, struct error *err);

/* Stops the encoder and frees the struct, without touching the file. */
void preview_file_abandon(struct preview_file *file);
