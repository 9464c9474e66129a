/* Goes through an SVG for what librsvg would leave out or draw wrongly. CSS variables and the
 * background are put in a form that it knows. The rest is noted, by name. */
#pragma once

#include "files/result.h"
#include "picture/svg/document.h"

void svg_review(xmlNode *root, const char *path, struct result *result);
