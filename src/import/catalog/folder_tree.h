/* The names in a content folder and below it: in their order, and without the litter. */
#pragma once

#include "files/result.h"

struct folder_tree {
    char *path;
    GPtrArray *files;      /* of paths */
    GPtrArray *folders;    /* of struct folder_tree; a zip is one too */
    GPtrArray *unreadable; /* the paths that have been reported and left out */
};

/* Opens only zips and order lists. Files over the limit are reported and left out, and so is a link
 * that leads out of the folder. If path is a PDF, the tree holds only that file. */
struct folder_tree *folder_tree_read(struct result *result, const char *path, struct error *err);
void folder_tree_free(void *tree);
