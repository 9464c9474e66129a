/* The pictures in an SVG, and the files that it links to. */
#pragma once

#include "picture/decode.h"
#include "picture/svg/document.h"

/* Has each picture read by kmspin's own decoders, with their limits, and puts it back as a PNG of
 * no more than the size that is needed. Notes what is left out. Fails only for lack of memory. */
bool svg_take_links(xmlNode *root, const struct decode_request *request, struct error *err);
