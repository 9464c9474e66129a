/* Sidecars belong to another file, and so do not play by themselves. They are a model's textures,
 * and the files that content/sidecars.h recognises by name. */
#pragma once

#include "catalog/folder_tree.h"

/* Removes the sidecars from the tree, and records in the catalog which model each belongs to. also
 * lists further files to remove, and ends with NULL. */
void catalog_sidecars_remove(struct result *result, struct folder_tree *tree, char *const *also);
