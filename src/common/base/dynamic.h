/* Libraries that are loaded only when they are needed. They then do not slow the program's start,
 * and need not be installed. */
#pragma once

#include <stdbool.h>

/* A struct of these holds a library's functions, under their own names and types. */
#define DYNAMIC_FIELD(name) __typeof__(name) *(name);
#define DYNAMIC_NAME(name) #name,

/* Loads the library and fills in the struct of functions, whose fields must be in the order of
 * names. names ends with NULL. After a failure, dlerror() says why. */
bool dynamic_load(const char *file, const char *const *names, void *functions);
