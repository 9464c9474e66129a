/* What the folders above a file say about when it plays. A file that arrives late, from the trash
 * or by a slow upload, must not come to play without the dates that it was meant for. */
#pragma once

#include "base/util.h"

struct dates_above {
    bool has_settings; /* a folder other than the top has settings of its own */
    bool has_last_day; /* a folder has a last day, or settings that cannot be read */
};

/* path is relative to the content folder top. */
struct dates_above dates_above(const char *top, const char *path);
