/* A model's images become textures within the GPU's limits. */
#pragma once

#include "import/model/draft.h"

/* Appends each texture to the result, as flat/model.h lays them out, and returns how many there
 * are. texture_of_image gets each image's number among them, or -1 if it has none. */
uint32_t textures_make(const struct draft *draft, const struct import_request *request,
                       int *texture_of_image);
