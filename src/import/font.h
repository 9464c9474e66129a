/* The owner's font, with the system's behind it for what it lacks. */
#pragma once

#include <pango/pango.h>

#include "import/result.h"

/* font is a file's path, a family, or empty. One that cannot be used is noted, and the system's
 * takes its place. The caller frees the result. Call it before anything else of Pango's. */
PangoFontDescription *font_open(struct result *result, const char *font);
