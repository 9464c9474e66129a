/* Parses XML with libxml2. Large texts are allowed, and external entities are never loaded. */
#pragma once

#include <libxml/parser.h>

#include "base/error.h"

/* Returns a push parser. Without a handler it builds a document. Entities are expanded, which SVGs
 * from old versions of Illustrator need. */
xmlParserCtxt *xml_start(xmlSAXHandler *handler);

/* A size of 0 ends the text. */
bool xml_feed(xmlParserCtxt *parser, const char *piece, size_t size, struct error *err);

/* Frees the parser and its document. */
void xml_end(xmlParserCtxt *parser);
