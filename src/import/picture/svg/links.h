/* The pictures in an SVG, and the files that it links to. */
#pragma once

#include "picture/decode.h"
#include "picture/svg/document.h"

/* Decodes each picture with kmspin's own decoders, within their limits, and embeds it again as a
 * PNG that is no larger than needed. Notes what is left out. Fails only if memory runs out or there
 * are too many links. */
bool svg_take_links(xmlNode *root, const struct decode_request *request, struct error *err);
