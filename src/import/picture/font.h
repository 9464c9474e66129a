/* The owner's font, with the system's fonts as a fallback for characters that it lacks. */
#pragma once

#include <pango/pango.h>

#include "files/result.h"

/* font is a file's path, a family's name, or empty. If the font cannot be used, this notes the
 * problem and uses the system's font. The caller frees the description. Call this before any other
 * Pango function. */
PangoFontDescription *font_open(struct result *result, const char *font);

/* Whether this family is installed, or another that fontconfig knows to have the same metrics. */
bool font_is_installed(const char *family);

/* Makes the font files in a folder count as installed, for this run. */
void font_add_folder(struct result *result, const char *folder);

/* Whether each character of the text is in some font. */
bool font_has_letters(const char *text);

/* Makes the cached result out of date once another font is installed. Call this after drawing, as
 * fontconfig may write to its own cache during drawing. */
void font_depend_on_installed(struct result *result);
