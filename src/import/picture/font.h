/* The owner's font, with the system's behind it for what it lacks. */
#pragma once

#include <pango/pango.h>

#include "files/result.h"

/* font is a file's path, a family, or empty. One that cannot be used is noted, and the system's
 * takes its place. The caller frees the result. Call it before anything else of Pango's. */
PangoFontDescription *font_open(struct result *result, const char *font);

/* Whether that family is there, or one that fontconfig knows to have the same widths. */
bool font_is_installed(const char *family);

/* Makes the font files in a folder count as installed, for this run. */
void font_add_folder(struct result *result, const char *folder);

/* Whether each character of the text is in some font. */
bool font_has_letters(const char *text);

/* Makes the result stale once a font is installed. Call it after drawing, as fontconfig may write
 * to its cache then. */
void font_depend_on_installed(struct result *result);
