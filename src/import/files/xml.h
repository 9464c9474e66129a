/* XML through libxml2, with large texts allowed, and with nothing fetched from anywhere. */
#pragma once

#include <libxml/parser.h>

#include "base/error.h"

/* Returns a parser that is fed in pieces. With no handler it builds a document, in which entities
 * have been replaced, as old versions of Illustrator need. */
xmlParserCtxt *xml_start(xmlSAXHandler *handler);

/* A size of 0 ends the text. */
bool xml_feed(xmlParserCtxt *parser, const char *piece, size_t size, struct error *err);

/* Frees its document too. */
void xml_end(xmlParserCtxt *parser);
