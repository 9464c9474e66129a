/* The lighting formulas on the CPU, for the self-test: a ray cast that shares no code with the
 * scene or the renderer. */
#pragma once

#include "base/look.h"
#include "base/screen.h"

/* Paints a picture whose colour changes linearly, so that no choice of filter changes it. */
void reference_paint(struct image *image);

/* The largest difference, out of 255, between frame and an exact cube with that picture on every
 * face. Pixels near the cube's edges are skipped. The camera must stand on +Z. */
double reference_worst_error(const struct look *look, const struct image *frame);
