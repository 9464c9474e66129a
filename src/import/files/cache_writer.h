/* Writes cache entries, and keeps the cache within its size limit. */
#pragma once

#include <stddef.h>

/* A failure only makes a later load slower, so it is not reported. */
void cache_write(const char *path, const void *bytes, size_t size);
