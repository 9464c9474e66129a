/* Finding the files that a model names, as people really export them, and only inside its root. */
#pragma once

#include "files/result.h"

#define FILE_MISSING "it is missing, or outside the content folder; copy it beside the model"

struct model_files {
    struct result *result;
    const char *model_path, *root;
};

/* Copes with backslashes, %20, the wrong letter case, and a path from the author's own computer.
 * from is the file that holds the name. Returns a path that the caller frees, or NULL. */
char *files_find(const struct model_files *files, const char *from, const char *name);

/* Finds and maps it. err says which name failed. */
GBytes *files_read(const struct model_files *files, const char *from, const char *name,
                   int64_t max_bytes, struct error *err);
