/* Heavy decoders that most owners never need, and that are loaded only for a file that does. */
#pragma once

#include "base/dynamic.h"
#include "base/error.h"

struct optional_library {
    const char *file;
    const char *files_it_reads, *package; /* for the message */
    const char *const *names;             /* ends with NULL */
};

/* Fills in the struct, whose fields are in the order of the names. */
bool optional_load(const struct optional_library *library, void *functions, struct error *err);
