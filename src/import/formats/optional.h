/* Heavy libraries that most owners never need. They are loaded only for a file that needs them, so
 * they cost no other import any time, and need not be installed. */
#pragma once

#include "base/error.h"

/* A struct of these holds a library's functions, under their own names and types. */
#define OPTIONAL_FIELD(name) __typeof__(name) *(name);
#define OPTIONAL_NAME(name) #name,

struct optional_library {
    const char *file;
    const char *files_it_reads, *package; /* for the message */
    const char *const *names;             /* ends with NULL */
};

/* Fills in the struct, whose fields are in the order of the names. */
bool optional_load(const struct optional_library *library, void *functions, struct error *err);
