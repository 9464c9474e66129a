/* Checks an SVG for what librsvg would leave out or draw wrongly. CSS variables and the background
 * are rewritten in a form that librsvg supports. Every other unsupported feature is noted by
 * name. */
#pragma once

#include "files/result.h"
#include "picture/svg/document.h"

void svg_review(xmlNode *root, const char *path, struct result *result);
