/* The names in a content folder and below it: in their order, and without the litter. */
#pragma once

#include "files/result.h"

struct folder_tree {
    char *path;
    GPtrArray *files;      /* of paths */
    GPtrArray *folders;    /* of struct folder_tree; a zip is one too */
    GPtrArray *unreadable; /* the paths of those that have been reported and left out */
};

/* Opens no file but zips and order lists. What is over the limit of files is reported and left out,
 * and so is a link that leads out of the folder. A PDF gives a tree that holds only itself. */
struct folder_tree *folder_tree_read(struct result *result, const char *path, struct error *err);
void folder_tree_free(void *tree);
