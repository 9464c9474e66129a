/* Lanczos resampling, which keeps small print sharp and adds no moire. */
#pragma once

#include "picture/decoded.h"

/* Returns new RGB pixels of that size, or NULL if memory is short. It ignores alpha. At the same
 * size, the colours are copied exactly. */
GdkPixbuf *resample(const GdkPixbuf *from, struct size size);
