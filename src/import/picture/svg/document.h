/* An SVG as a tree, which is looked through and mended before librsvg sees it. */
#pragma once

#include <glib.h>

#include "files/xml.h"

/* From a file's first bytes. A long comment may fill them, and then it is taken for one. */
bool svg_recognises(const uint8_t *head, size_t size);

/* Returns the parser that holds it; give that to xml_end(). Only SVG's own elements are left. */
xmlParserCtxt *svg_parse(const uint8_t *bytes, size_t size, struct error *err);

/* As plain UTF-8, with none of what editors add. */
GString *svg_write(const xmlNode *root);

bool svg_is(const xmlNode *node, const char *name);

/* NULL if it has none. The text belongs to the tree. "href" is "xlink:href" too. */
const char *svg_get(const xmlNode *node, const char *name);
void svg_set(xmlNode *node, const char *name, const char *value);

/* Steps through root and the elements below it. skip passes over those below node. */
xmlNode *svg_next(const xmlNode *root, xmlNode *node, bool skip);
