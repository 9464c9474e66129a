#include "files/xml.h"

#include <errno.h>
#include <glib.h>
#include <libxml/SAX2.h>
#include <string.h>

#include "files/limits.h"

#define ENTITIES_MAX_BYTES (16 * MEGABYTE)

/* XML_PARSE_HUGE turns off libxml2's own guard against entity expansion, so this counter replaces
 * it. */
static int64_t entity_bytes;

static xmlParserInput *load_nothing(const char *, const char *, xmlParserCtxt *) {
    return NULL;
}

static xmlEntity *get_entity(void *parser, const xmlChar *name) {
    xmlEntity *entity = xmlSAX2GetEntity(parser, name);
    if (!entity || !entity->content)
        return entity;
    const char *text = (const char *)entity->content;
    bool is_nested = strchr(text, '&') && entity->etype != XML_INTERNAL_PREDEFINED_ENTITY;
    /* Elements take far more memory than their text. */
    entity_bytes +=
        is_nested ? ENTITIES_MAX_BYTES : (int64_t)strlen(text) * (strchr(text, '<') ? 50 : 1);
    if (entity_bytes < ENTITIES_MAX_BYTES)
        return entity;
    xmlStopParser(parser);
    return NULL;
}

static void keep_quiet(void *, const char *, ...) {
}

xmlParserCtxt *xml_start(xmlSAXHandler *handler) {
    xmlSetExternalEntityLoader(load_nothing);
    xmlSetGenericErrorFunc(NULL, keep_quiet);
    entity_bytes = 0;
    xmlParserCtxt *parser = xmlCreatePushParserCtxt(handler, NULL, NULL, 0, NULL);
    if (!parser)
        g_error("failed to allocate an XML parser");
    xmlCtxtUseOptions(parser, XML_PARSE_HUGE | XML_PARSE_NONET | XML_PARSE_NOENT |
                                  XML_PARSE_NOCDATA | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    parser->sax->getEntity = get_entity;
    parser->sax->getParameterEntity = NULL;
    return parser;
}

bool xml_feed(xmlParserCtxt *parser, const char *piece, size_t size, struct error *err) {
    xmlParseChunk(parser, piece, (int)size, size == 0);
    if (entity_bytes >= ENTITIES_MAX_BYTES)
        return error_set(err,
                         "its XML entities are over the limit of %d MB, or are nested; save it "
                         "again without them",
                         (int)(ENTITIES_MAX_BYTES / MEGABYTE));
    if (parser->wellFormed && !parser->disableSAX)
        return true;
    const xmlError *error = xmlCtxtGetLastError(parser);
    char detail[200];
    text_format(detail, sizeof detail, "line %d: %.150s", error ? error->line : 0,
                error && error->message ? error->message : "bad XML");
    errno = error && error->code == XML_ERR_NO_MEMORY ? ENOMEM : 0;
    return limits_damaged(g_strchomp(detail), "copy or export it again", err);
}

void xml_end(xmlParserCtxt *parser) {
    if (!parser)
        return;
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
}
