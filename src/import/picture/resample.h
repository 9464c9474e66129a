/* Lanczos resampling, which keeps small print sharp and adds no moire. */
#pragma once

#include "picture/decoded.h"

/* Returns new pixels of that size, or NULL if memory is short. The picture must be opaque. At the
 * same size, it is copied exactly. */
GdkPixbuf *resample(const GdkPixbuf *from, struct size size);
