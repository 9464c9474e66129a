/* Side files, which belong to another file and so do not play by themselves: a model's textures,
 * and those that content/sidecars.h knows by their names. */
#pragma once

#include "catalog/folder_tree.h"

/* Takes them out of the tree, and adds each model's own to the catalog. also names further files to
 * take out, and ends with NULL. */
void catalog_sidecars_remove(struct result *result, struct folder_tree *tree, char *const *also);
