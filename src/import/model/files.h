/* Finds the files that a model refers to, despite the mistakes that exporters make in paths. Only
 * files inside the root are found. */
#pragma once

#include "files/result.h"

#define FILE_MISSING "it is missing, or outside the content folder; copy it beside the model"

struct model_files {
    struct result *result;
    const char *model_path, *root;
};

/* Copes with backslashes, %20, the wrong letter case, and a path from the author's own computer.
 * "from" is the path of the file that contains the name. Returns a path that the caller frees, or
 * NULL. */
char *files_find(const struct model_files *files, const char *from, const char *name);

/* Finds and maps the file. On failure, the error starts with the name. */
GBytes *files_read(const struct model_files *files, const char *from, const char *name,
                   int64_t max_bytes, struct error *err);
