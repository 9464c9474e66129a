/* Finds out what the installed librsvg supports by drawing samples. Its releases differ, and it
 * silently leaves out what it does not support. */
#pragma once

#include <stdbool.h>

/* Whether adding these attributes, or this content, changes a sample drawing. */
bool probe_attributes(const char *attributes);
bool probe_content(const char *content);

/* Whether librsvg accepts this CSS value as a colour. */
bool probe_color(const char *value);
