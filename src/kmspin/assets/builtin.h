/* The picture that is shown when the owner has given none. It needs no file and no helper. */
#pragma once

#include "flat/picture.h"

const struct picture *builtin_picture(void);
