/* A model's images become textures within the GPU's limits. */
#pragma once

#include "model/draft.h"

/* Appends each texture to the result, as flat/model.h lays them out, and returns how many there
 * are. numbers gets each of the draft's textures' number among them, or -1 if it was not made. */
uint32_t textures_make(const struct draft *draft, int *numbers);
