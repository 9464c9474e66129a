#include "picture/svg/document.h"

#include <gio/gio.h>
#include <string.h>

#include "files/limits.h"

#define ROOT_WITHIN_BYTES 16384
#define TAGS_MAX 1000000
#define BYTES_PER_TAG 1500 /* the memory that a tag takes, here and in librsvg */
#define DEPTH_MAX 256
#define UNZIPPED_MAX_BYTES (64 * MEGABYTE)

bool svg_is(const xmlNode *node, const char *name) {
    return node && node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

/* Of XLink's attributes only "href" matters, and its prefix is not always declared. */
static const char *name_of(const xmlAttr *attribute) {
    const char *name = (const char *)attribute->name;
    if (strcmp(name, "xlink:href") == 0 ||
        (attribute->ns && strstr((const char *)attribute->ns->href, "xlink") &&
         !strcmp(name, "href")))
        return "href";
    if (attribute->ns && xmlStrEqual(attribute->ns->href, XML_XML_NAMESPACE))
        return !strcmp(name, "space") ? "xml:space" : !strcmp(name, "lang") ? "xml:lang" : NULL;
    return attribute->ns || strchr(name, ':') ? NULL : name;
}

/* A plain "href" wins over XLink's. */
static xmlAttr *find_attribute(const xmlNode *node, const char *name) {
    xmlAttr *found = NULL;
    for (xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (g_strcmp0(name_of(attribute), name) == 0 && (!found || !attribute->ns))
            found = attribute;
    return found;
}

static const char *value_of(const xmlAttr *attribute) {
    const xmlNode *text = attribute->children;
    return text && text->content ? (const char *)text->content : "";
}

const char *svg_get(const xmlNode *node, const char *name) {
    const xmlAttr *attribute = find_attribute(node, name);
    return attribute ? value_of(attribute) : NULL;
}

void svg_set(xmlNode *node, const char *name, const char *value) {
    for (xmlAttr *old; (old = find_attribute(node, name));)
        xmlRemoveProp(old);
    xmlSetProp(node, (const xmlChar *)name, (const xmlChar *)value);
}

xmlNode *svg_next(const xmlNode *root, xmlNode *node, bool skip) {
    xmlNode *next = skip ? NULL : xmlFirstElementChild(node);
    for (; !next && node != root; node = node->parent)
        next = xmlNextElementSibling(node);
    return next;
}

/* Whether an element belongs to SVG. Some files give no namespace, or a slightly wrong namespace,
 * and browsers still show them inline. */
static bool is_own(const xmlNode *node, const xmlNode *root) {
    if (strchr((const char *)node->name, ':') || svg_is(node, "metadata"))
        return false;
    return !node->ns || (root->ns && xmlStrEqual(node->ns->href, root->ns->href)) ||
           strstr((const char *)node->ns->href, "www.w3.org/2000/svg") ||
           strstr((const char *)node->ns->href, "XInclude");
}

/* Removes the elements that are not SVG's. In a switch, a foreignObject that has a later sibling is
 * also removed, so that the sibling is drawn as its fallback. */
static bool prune(xmlNode *node, const xmlNode *root, int depth, struct error *err) {
    if (depth > DEPTH_MAX)
        return error_set(err,
                         "its groups are nested deeper than the limit of %d levels; ungroup them",
                         DEPTH_MAX);
    for (xmlNode *child = xmlFirstElementChild(node), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        bool is_foreign = svg_is(child, "foreignObject");
        if (!is_own(child, root) || (is_foreign && next && svg_is(node, "switch"))) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        } else if (!is_foreign && !prune(child, root, depth + 1, err)) {
            return false;
        }
    }
    return true;
}

static GBytes *unzip(const uint8_t *bytes, size_t size, struct error *err) {
    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    g_autoptr(GInputStream) packed = g_memory_input_stream_new_from_data(bytes, (gssize)size, NULL);
    g_autoptr(GInputStream) stream = g_converter_input_stream_new(packed, G_CONVERTER(zlib));
    g_autoptr(GByteArray) text = g_byte_array_new();
    g_autoptr(GError) failure = NULL;
    uint8_t piece[16384];
    for (gssize got; text->len <= UNZIPPED_MAX_BYTES &&
                     (got = g_input_stream_read(stream, piece, sizeof piece, NULL, &failure)) > 0;)
        g_byte_array_append(text, piece, (guint)got);
    if (failure || text->len == 0)
        limits_damaged(failure ? failure->message : "nothing in it", "copy it again", err);
    else if (text->len > UNZIPPED_MAX_BYTES)
        error_set(err, "it would unpack to over the limit of %d MB; export it as PNG",
                  (int)(UNZIPPED_MAX_BYTES / MEGABYTE));
    else
        return g_byte_array_free_to_bytes(g_steal_pointer(&text));
    return NULL;
}

static bool allow_size(const char *text, size_t size, struct error *err) {
    int64_t tags = 0;
    for (const char *at = text;
         tags <= TAGS_MAX && (at = memchr(at, '<', (size_t)(text + size - at))); at++)
        tags++;
    if (tags > TAGS_MAX)
        return error_set(err, "it is over the limit of a million tags; export it as PNG");
    return limits_allow_memory(4 * (int64_t)size + tags * BYTES_PER_TAG, err);
}

static xmlParserCtxt *parse(const uint8_t *bytes, size_t size, bool is_whole, struct error *err) {
    g_autoptr(GBytes) file =
        bytes[0] == 0x1f ? unzip(bytes, size, err) : g_bytes_new_static(bytes, size);
    const char *text = file ? g_bytes_get_data(file, &size) : NULL;
    if (!text || !allow_size(text, size, err))
        return NULL;
    /* Templates leave a blank line before "<?xml". */
    for (; size > 1 && g_ascii_isspace(*text); size--)
        text++;
    while (size > 2 && text[size - 1] == '\0' && text[1] && text[0] == '<')
        size--;
    xmlParserCtxt *parser = xml_start(NULL);
    bool ok = is_whole ? xml_feed(parser, text, size, err) && xml_feed(parser, NULL, 0, err)
                       : xml_feed(parser, text, MIN_OF(size, ROOT_WITHIN_BYTES), err);
    xmlNode *root = ok ? xmlDocGetRootElement(parser->myDoc) : NULL;
    if (root && !is_whole)
        xmlNodeSetContent(root, NULL);
    ok = root && (svg_is(root, "svg") ||
                  error_set(err, "this is XML, but not SVG; save the picture as SVG, PNG or JPEG"));
    if (!(ok && prune(root, root, 0, err)))
        g_clear_pointer(&parser, xml_end);
    return parser;
}

xmlParserCtxt *svg_parse(const uint8_t *bytes, size_t size, struct error *err) {
    return parse(bytes, size, true, err);
}

xmlParserCtxt *svg_parse_root(const uint8_t *bytes, size_t size) {
    return parse(bytes, size, false, &(struct error){0});
}

static void write_text(GString *out, const char *text) {
    while (*text) {
        size_t plain = strcspn(text, "<>&\"");
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (*text)
            g_string_append_printf(out, "&#%d;", *text++);
    }
}

static void write_element(GString *out, const xmlNode *node, bool is_root) {
    const char *prefix = svg_is(node, "include") || svg_is(node, "fallback") ? "xi:" : "";
    g_string_append_printf(out, "<%s%s%s", prefix, node->name,
                           is_root ? " xmlns='http://www.w3.org/2000/svg'"
                                     " xmlns:xi='http://www.w3.org/2001/XInclude'"
                                   : "");
    const xmlAttr *link = find_attribute(node, "href");
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        const char *name = name_of(attribute);
        if (!name || (strcmp(name, "href") == 0 && attribute != link))
            continue;
        g_string_append_printf(out, " %s=\"", name);
        write_text(out, value_of(attribute));
        g_string_append_c(out, '"');
    }
    g_string_append_c(out, '>');
    for (const xmlNode *child = node->children; child && !svg_is(node, "foreignObject");
         child = child->next) {
        if (child->type == XML_ELEMENT_NODE)
            write_element(out, child, false);
        else if (child->type == XML_TEXT_NODE && child->content)
            write_text(out, (const char *)child->content);
    }
    g_string_append_printf(out, "</%s%s>", prefix, node->name);
}

GString *svg_write(const xmlNode *root) {
    GString *out = g_string_new(NULL);
    for (const xmlNode *node = root->doc->children; node != root; node = node->next)
        if (node->type == XML_PI_NODE &&
            xmlStrEqual(node->name, (const xmlChar *)"xml-stylesheet") && node->content &&
            strstr((const char *)node->content, "text/css"))
            g_string_append_printf(out, "<?xml-stylesheet %s?>", node->content);
    write_element(out, root, true);
    return out;
}
