/* Which fonts an SVG's text asks for, and which of them are missing. */
#pragma once

#include "files/result.h"

/* Returns an empty table that maps each font-family to the text that is set in it. */
GHashTable *svg_fonts_start(void);
void svg_fonts_add(GHashTable *texts, const char *families, const char *letters);

/* Font files beside the SVG count as installed from here on. */
void svg_fonts_check(GHashTable *texts, const char *path, struct result *result);
