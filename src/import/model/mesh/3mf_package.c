#include "model/mesh/3mf_package.h"

#include <string.h>

#include "files/limits.h"
#include "files/xml.h"
#include "model/mesh/lines.h"

#define XML_MAX_BYTES (512 * MEGABYTE)
#define RESOURCES_MAX 200000
#define LAYERS_MAX 16

struct reader {
    struct package *package;
    const char *path;
    GHashTable *part;
    struct resource *resource; /* the resource whose element started most recently */
    int attribute_count;
    const xmlChar **attributes; /* five for each: name, prefix, namespace, value and its end */
    element_fn *visit;          /* for a file that is not part of the model */
    void *context;
};

struct word element_attribute(const struct reader *reader, const char *name) {
    for (const xmlChar **at = reader->attributes;
         at < reader->attributes + 5 * (size_t)reader->attribute_count; at += 5)
        if (strcmp((const char *)at[0], name) == 0)
            return (struct word){(const char *)at[3], (size_t)(at[4] - at[3])};
    return (struct word){"", 0};
}

static char *text_of(const struct reader *reader, const char *name) {
    struct word word = element_attribute(reader, name);
    return word.length ? g_strndup(word.text, word.length) : NULL;
}

static int numbers_of(const struct reader *reader, const char *name, double *numbers, int most) {
    struct word word = element_attribute(reader, name);
    return lines_numbers(&(struct lines){word.text, word.text, .end = word.text + word.length},
                         numbers, most);
}

uint32_t element_index(const struct reader *reader, const char *name) {
    double number;
    return numbers_of(reader, name, &number, 1) && number >= 0 && number < MESH_NONE
               ? (uint32_t)number
               : MESH_NONE;
}

static void clear_component(void *component) {
    g_free(((struct component *)component)->part);
}

static GArray *new_components(void) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct component));
    g_array_set_clear_func(list, clear_component);
    return list;
}

static void free_resource(void *memory) {
    struct resource *resource = memory;
    GArray *const lists[] = {resource->numbers, resource->triangles, resource->components,
                             resource->layers};
    for (int i = 0; i < COUNT_OF(lists); i++)
        g_array_unref(lists[i]);
    g_free(resource->path);
    g_free(resource);
}

static void begin_resource(struct reader *reader, int kind) {
    struct word type = element_attribute(reader, "type");
    struct resource *resource = g_new(struct resource, 1);
    *resource =
        (struct resource){kind,
                          g_array_new(FALSE, FALSE, sizeof(double)),
                          g_array_new(FALSE, FALSE, sizeof(struct package_triangle)),
                          new_components(),
                          g_array_new(FALSE, TRUE, sizeof(double)),
                          element_index(reader, kind == RESOURCE_TEXCOORDS ? "texid" : "pid"),
                          element_index(reader, "pindex"),
                          text_of(reader, "path"),
                          .is_hidden = word_is(type, "other") || word_is(type, "support") ||
                                       word_is(type, "solidsupport")};
    for (int i = 0; i < 2; i++) {
        struct word style = element_attribute(reader, i ? "tilestylev" : "tilestyleu");
        resource->wrap[i] = !style.length || word_is(style, "wrap") ? WRAP_REPEAT
                            : word_is(style, "mirror")              ? WRAP_MIRROR
                                                                    : WRAP_CLAMP;
    }
    double layers[LAYERS_MAX];
    g_array_append_vals(resource->layers, layers,
                        (guint)numbers_of(reader, "pids", layers, LAYERS_MAX));
    g_hash_table_insert(reader->part, g_memdup2(&(uint32_t){element_index(reader, "id")}, 4),
                        resource);
    reader->resource = resource;
}

/* 3MF's matrices are for row vectors, so each group of three numbers is one column here. */
static void add_component(const struct reader *reader, GArray *list) {
    char *path = text_of(reader, "path");
    struct component component = {path ? path : g_strdup(reader->path),
                                  element_index(reader, "objectid"), affine_identity};
    double cells[12];
    for (int i = numbers_of(reader, "transform", cells, 12) == 12 ? 12 : 0; i-- > 0;)
        component.transform.m[i % 3][i / 3] = cells[i];
    g_array_append_val(list, component);
}

/* Alpha is ignored, as many programs write 0 for an opaque colour. */
static void add_color(const struct reader *reader, const char *name) {
    struct word word = element_attribute(reader, name);
    for (int i = 0; i < 3; i++) {
        double share = word.length < 7 ? 1
                                       : (16 * g_ascii_xdigit_value(word.text[1 + 2 * i]) +
                                          g_ascii_xdigit_value(word.text[2 + 2 * i])) /
                                             255.0;
        g_array_append_val(reader->resource->numbers, share);
    }
}

static void add_numbers(const struct reader *reader, const char *letters) {
    for (; *letters; letters++) {
        double number = 0;
        numbers_of(reader, (char[]){*letters, '\0'}, &number, 1);
        g_array_append_val(reader->resource->numbers, number);
    }
}

static void add_triangle(const struct reader *reader) {
    struct package_triangle triangle = {
        {element_index(reader, "v1"), element_index(reader, "v2"), element_index(reader, "v3")},
        MESH_NONE,
        {MESH_NONE, MESH_NONE, MESH_NONE},
        false};
    if (reader->attribute_count > 3) {
        triangle.group = element_index(reader, "pid");
        for (int i = 0; i < 3; i++)
            triangle.properties[i] = element_index(reader, (char[]){'p', (char)('1' + i), '\0'});
        reader->package->is_painted |= element_attribute(reader, "paint_color").length ||
                                       element_attribute(reader, "mmu_segmentation").length;
    }
    g_array_append_val(reader->resource->triangles, triangle);
    reader->package->triangles++;
}

static void read_within_resource(struct reader *reader, const char *name) {
    struct resource *resource = reader->resource;
    double indices[LAYERS_MAX] = {0};
    if (strcmp(name, "triangle") == 0) {
        add_triangle(reader);
    } else if (strcmp(name, "vertex") == 0) {
        add_numbers(reader, "xyz");
        reader->package->positions++;
    } else if (strcmp(name, "tex2coord") == 0) {
        add_numbers(reader, "uv");
    } else if (strcmp(name, "color") == 0 || strcmp(name, "base") == 0) {
        add_color(reader, name[0] == 'b' ? "displaycolor" : "color");
    } else if (strcmp(name, "multi") == 0) {
        numbers_of(reader, "pindices", indices, LAYERS_MAX);
        g_array_append_vals(resource->numbers, indices, resource->layers->len);
    } else if (strcmp(name, "component") == 0) {
        add_component(reader, resource->components);
    }
}

static void on_element(void *parser, const xmlChar *tag, const xmlChar *, const xmlChar *, int,
                       const xmlChar **, int attribute_count, int, const xmlChar **attributes) {
    static const struct {
        const char *name;
        int kind;
    } resources[] = {{"object", RESOURCE_OBJECT},          {"basematerials", RESOURCE_COLORS},
                     {"colorgroup", RESOURCE_COLORS},      {"texture2dgroup", RESOURCE_TEXCOORDS},
                     {"multiproperties", RESOURCE_LAYERS}, {"texture2d", RESOURCE_TEXTURE}};
    struct reader *reader = ((xmlParserCtxt *)parser)->_private;
    const char *name = (const char *)tag;
    reader->attribute_count = attribute_count;
    reader->attributes = attributes;
    if (reader->visit) {
        reader->visit(reader->context, reader, name);
        return;
    }
    if (reader->resource)
        read_within_resource(reader, name);
    for (int i = 0; i < COUNT_OF(resources); i++)
        if (strcmp(name, resources[i].name) == 0)
            begin_resource(reader, resources[i].kind);
    if (strcmp(name, "item") == 0 && g_hash_table_size(reader->package->parts) == 1)
        add_component(reader, reader->package->build);
    struct word type = name[0] == 'R' ? element_attribute(reader, "Type") : (struct word){0};
    if (type.length > 8 && memcmp(type.text + type.length - 8, "/3dmodel", 8) == 0 &&
        !reader->package->main_path)
        reader->package->main_path = text_of(reader, "Target");
    reader->package->has_beams |= strcmp(name, "beam") == 0;
    reader->package->has_mixes |= strcmp(name, "composite") == 0;
}

static bool take_piece(void *context, const char *piece, size_t size, struct error *err) {
    xmlParserCtxt *parser = context;
    const struct reader *reader = parser->_private;
    if (reader->part && g_hash_table_size(reader->part) > RESOURCES_MAX)
        return error_set(err, "it is over the limit of %d objects; merge some of them",
                         RESOURCES_MAX);
    return xml_feed(parser, piece, size, err) &&
           mesh_allow(reader->package->positions, reader->package->triangles, err);
}

static bool read_xml(struct reader *reader, const struct member *member, struct error *err) {
    if ((reader->package->xml_bytes += member->bytes) > XML_MAX_BYTES)
        return error_set(err, "unpacked, it is over the limit of %d MB; simplify it first",
                         (int)(XML_MAX_BYTES / MEGABYTE));
    xmlParserCtxt *parser =
        xml_start(&(xmlSAXHandler){.initialized = XML_SAX2_MAGIC, .startElementNs = on_element});
    parser->_private = reader;
    bool ok =
        archive_stream(reader->package->archive, member, member->bytes, take_piece, parser, err) &&
        xml_feed(parser, NULL, 0, err);
    xml_end(parser);
    return ok;
}

bool package_visit(struct package *package, const char *path, element_fn *visit, void *context,
                   struct error *err) {
    const struct member *member = archive_find(package->archive, path);
    return !member || member->bytes == 0 ||
           read_xml(&(struct reader){package, path, .visit = visit, .context = context}, member,
                    err);
}

const struct member *package_member(const struct package *package, const char *path) {
    path += strspn(path, "/");
    const struct member *member = archive_find(package->archive, path);
    g_autofree char *plain = member ? NULL : g_uri_unescape_string(path, NULL);
    return plain ? archive_find(package->archive, plain) : member;
}

static GHashTable *new_part(void) {
    return g_hash_table_new_full(g_int_hash, g_int_equal, g_free, free_resource);
}

GHashTable *package_part(struct package *package, const char *path, struct error *err) {
    GHashTable *part = g_hash_table_lookup(package->parts, path);
    if (part)
        return part;
    const struct member *member = package_member(package, path);
    if (!member) {
        error_set(err, "it lacks its part \"%.200s\"; export it again", path);
        return NULL;
    }
    g_hash_table_insert(package->parts, g_strdup(path), part = new_part());
    return read_xml(&(struct reader){package, path, .part = part}, member, err) ? part : NULL;
}

struct resource *package_resource(GHashTable *part, uint32_t id) {
    return g_hash_table_lookup(part, &id);
}

bool package_open(struct package *package, GBytes *file, struct error *err) {
    *package = (struct package){
        archive_open_bytes(file, (int64_t)g_bytes_get_size(file), err),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        .build = new_components()};
    if (!package->archive)
        return false;
    g_autoptr(GHashTable) none = new_part();
    struct reader reader = {package, "", .part = none};
    const struct member *relationships = archive_find(package->archive, "_rels/.rels");
    if (relationships && !read_xml(&reader, relationships, err))
        return false;
    const char *path = package->main_path ? package->main_path : "/3D/3dmodel.model";
    package->main_part = package_part(package, path, err);
    return package->main_part != NULL;
}

void package_close(struct package *package) {
    archive_close(package->archive);
    g_hash_table_unref(package->parts);
    g_array_unref(package->build);
    g_free(package->main_path);
}
