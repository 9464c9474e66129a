/* A model's images become textures within the GPU's limits. */
#pragma once

#include "model/draft.h"

/* Appends each texture to the result, as flat/model.h lays them out, and returns how many there
 * are. numbers[i] is set to the new index of the draft's texture i, or to -1 if that texture could
 * not be made. */
uint32_t textures_make(const struct draft *draft, int *numbers);
