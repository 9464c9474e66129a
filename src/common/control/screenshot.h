/* The service sends a screenshot as raw pixels, and the client encodes them. */
#pragma once

#include "base/error.h"
#include "base/screen.h"

struct screenshot {
    struct image image; /* read-only, and as the display scans it out */
    int quarter_turns;  /* by which the picture has been turned clockwise */
};

/* request is a control request that replies with pixels. Release the result if this succeeds. */
bool screenshot_ask(const char *request, struct screenshot *shot, struct error *err);
void screenshot_release(const struct screenshot *shot);

/* Both return a PNG file, which the caller frees, or NULL. connector may be empty. */
void *screenshot_take(const char *connector, size_t *size, struct error *err);
void *png_encode(const struct image *image, size_t *size, struct error *err);
