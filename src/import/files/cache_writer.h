/* Writing the cache, and keeping it within bounds. */
#pragma once

#include <stddef.h>

/* Failing costs only speed, so it is silent. */
void cache_write(const char *path, const void *bytes, size_t size);
