/* A caption or a notice, shaped and wrapped for one screen: a picture with premultiplied alpha. */
#pragma once

#include "import/result.h"

bool import_text(struct result *result, const char *text, bool is_notice, int screen_width_px,
                 int screen_height_px, struct error *err);
