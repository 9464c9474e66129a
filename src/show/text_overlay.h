/* A caption or the notice, set once for each size of screen. */
#pragma once

#include "assets/library.h"
#include "scene/scene.h"
#include "show/screens.h"

/* Zero is no text. */
struct text_overlay {
    struct library_entry *entries[SCREENS_MAX]; /* NULL past the last screen */
};

void text_overlay_set(struct text_overlay *overlay, struct library *library, const char *text,
                      bool is_notice, const struct screens *screens);
void text_overlay_clear(struct text_overlay *overlay, struct library *library);

/* None if it is not ready for this screen. */
struct overlay text_overlay_for(const struct text_overlay *overlay,
                                const struct viewport *viewport);
