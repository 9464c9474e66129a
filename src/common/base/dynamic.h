/* Libraries that are loaded only when they are needed. They then cost no start any time, and need
 * not be installed. */
#pragma once

#include <stdbool.h>

/* A struct of these holds a library's functions, under their own names and types. */
#define DYNAMIC_FIELD(name) __typeof__(name) *(name);
#define DYNAMIC_NAME(name) #name,

/* Fills in the struct, whose fields are in the order of the names. Those end with NULL. After a
 * failure, dlerror() says why. */
bool dynamic_load(const char *file, const char *const *names, void *functions);
