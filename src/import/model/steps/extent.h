/* Measures the space that a packed model takes up. */
#pragma once

#include "flat/model.h"

/* An animated model is measured over its whole animation. The header's counts and the model's
 * arrays must be filled in first. */
struct model_size extent_of(const struct model *model);
