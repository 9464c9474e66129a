/* An SVG as an XML tree, which is checked and repaired before librsvg sees it. */
#pragma once

#include <glib.h>

#include "files/xml.h"

/* Returns the parser that owns the tree; free it with xml_end(). Only SVG's own elements are left
 * in the tree. */
xmlParserCtxt *svg_parse(const uint8_t *bytes, size_t size, struct error *err);

/* Like svg_parse(), but reads only the root element, and leaves it empty. */
xmlParserCtxt *svg_parse_root(const uint8_t *bytes, size_t size);

/* Serialises the tree as plain UTF-8, without the attributes that editors add. */
GString *svg_write(const xmlNode *root);

bool svg_is(const xmlNode *node, const char *name);

/* Returns an attribute's value, which belongs to the tree, or NULL. "href" also matches
 * "xlink:href". */
const char *svg_get(const xmlNode *node, const char *name);
void svg_set(xmlNode *node, const char *name, const char *value);

/* Returns the element after node in a depth-first walk from root. With skip, node's descendants are
 * left out. */
xmlNode *svg_next(const xmlNode *root, xmlNode *node, bool skip);
