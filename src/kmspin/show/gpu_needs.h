/* What the GPU must hold: all that is in view, and all that the next movement brings into view. */
#pragma once

#include "show/sequencer.h"

/* Tells the library, which takes the rest off a GPU that has no room for it. */
void gpu_needs_declare(const struct sequencer *sequencer, const struct moment *now);
void gpu_needs_add_overlay(const struct overlay_assets *overlay);
