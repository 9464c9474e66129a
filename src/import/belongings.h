/* What belongs to another file, and so does not play by itself: a model's textures, the video of a
 * Live Photo, or the original of something that has been exported beside it. */
#pragma once

#include "import/folder_tree.h"

/* Takes them out of the tree. also names further files to take out, and ends with NULL. */
void belongings_remove(struct result *result, struct folder_tree *tree, char *const *also);
