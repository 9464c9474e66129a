/* Large decoder libraries that most owners never need. Each is loaded only when a file needs it. */
#pragma once

#include "base/dynamic.h"
#include "base/error.h"

struct optional_library {
    const char *file;
    const char *files_it_reads, *package; /* for the message */
    const char *const *names;             /* ends with NULL */
};

/* Fills in "functions", a struct of function pointers in the same order as library->names. */
bool optional_load(const struct optional_library *library, void *functions, struct error *err);
