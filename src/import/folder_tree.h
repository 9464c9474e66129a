/* The names in a content folder and below it: in natural order, and without the litter. */
#pragma once

#include "import/result.h"

struct folder_tree {
    char *path;
    GPtrArray *files;      /* of paths */
    GPtrArray *folders;    /* of struct folder_tree; a zip is one too */
    GPtrArray *unreadable; /* the paths of those that have been noted and left out */
};

/* Opens no file but zips, so that a folder over the limit is refused at once. Links that lead out
 * of it are noted and left out. A PDF gives a tree that holds only itself. */
struct folder_tree *folder_tree_read(struct result *result, const char *path, struct error *err);
void folder_tree_free(void *tree);
