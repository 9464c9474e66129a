/* What the installed librsvg can draw, found by drawing it. Its releases differ, and it leaves out
 * in silence what it does not know. */
#pragma once

#include <stdbool.h>

/* Whether giving a sample drawing these attributes, or this content, changes it. */
bool probe_attributes(const char *attributes);
bool probe_content(const char *content);

/* Whether it takes this CSS value for a colour. */
bool probe_color(const char *value);
