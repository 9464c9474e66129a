/* The room that a packed model needs. */
#pragma once

#include "flat/model.h"

/* Of an animated one, for the whole of its movement. The header's counts and the lists must be
 * filled in. */
struct model_size extent_of(const struct model *model);
