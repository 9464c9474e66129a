/* A caption or notice, set once for each size of screen. */
#pragma once

#include "assets/library.h"
#include "scene/scene.h"

#define SCREENS_MAX 8

/* What the content has to suit. */
struct screens {
    struct viewport viewports[SCREENS_MAX];
    int count;
    struct model_budget budget; /* zero until the GPU is known */
};

/* Zero is no text. */
struct lettering {
    struct entry *entries[SCREENS_MAX];
    int sizes_px[SCREENS_MAX][2];
};

/* An empty text clears it. */
void lettering_set(struct lettering *lettering, struct library *library, const char *text,
                   bool is_notice, const struct screens *screens);

bool lettering_is_ready(const struct lettering *lettering);
void lettering_report(const struct lettering *lettering, struct problems *problems);

/* None if it is not ready for this screen. */
struct overlay lettering_for(const struct lettering *lettering, const struct viewport *viewport);
