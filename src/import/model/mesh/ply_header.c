#include "model/mesh/ply_header.h"

#include <string.h>

#include "files/limits.h"

#define HEADER_MAX_BYTES MEGABYTE

static struct ply_type type_of(struct word word) {
    static const struct {
        const char *name, *sized_name;
        struct ply_type type;
    } types[] = {{"char", "int8", {1, true, false}},    {"uchar", "uint8", {1, false, false}},
                 {"short", "int16", {2, true, false}},  {"ushort", "uint16", {2, false, false}},
                 {"int", "int32", {4, true, false}},    {"uint", "uint32", {4, false, false}},
                 {"long", "int64", {8, true, false}},   {"ulong", "uint64", {8, false, false}},
                 {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}}};
    for (int i = 0; i < COUNT_OF(types); i++)
        if (word_is(word, types[i].name) || word_is(word, types[i].sized_name))
            return types[i].type;
    return (struct ply_type){0};
}

static enum ply_role role_of(struct word word, bool is_list) {
    static const char *const names[PLY_UNUSED][3] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_NORMAL_X] = {"nx", "normal_x"},
        [PLY_NORMAL_Y] = {"ny", "normal_y"},
        [PLY_NORMAL_Z] = {"nz", "normal_z"},
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_U] = {"s", "u", "texture_u"},
        [PLY_V] = {"t", "v", "texture_v"},
        [PLY_TEXTURE_NUMBER] = {"texnumber"},
        [PLY_SPLAT] = {"f_dc_0", "packed_position"},
        [PLY_CORNERS] = {"vertex_indices", "vertex_index"},
        [PLY_TEXCOORDS] = {"texcoord"},
    };
    for (int role = 0; role < PLY_UNUSED; role++)
        for (int i = 0; i < 3 && names[role][i]; i++)
            if (word_is(word, names[role][i]) && is_list == (role >= PLY_CORNERS))
                return role;
    return PLY_UNUSED;
}

static bool read_property(struct lines *lines, struct ply_header *header) {
    struct ply_property property = {0};
    struct word word;
    bool is_list = lines_word(lines, &word) && word_is(word, "list");
    if (is_list && lines_word(lines, &word)) {
        property.count_type = type_of(word);
        lines_word(lines, &word);
    }
    property.type = type_of(word);
    if (!property.type.size || (is_list && !property.count_type.size) ||
        !lines_word(lines, &word) || header->elements->len == 0)
        return false;
    property.role = role_of(word, is_list);
    g_array_append_val(header->properties, property);
    struct ply_element *element =
        &g_array_index(header->elements, struct ply_element, header->elements->len - 1);
    element->property_count++;
    element->roles |= 1U << property.role;
    return true;
}

static bool read_element(struct lines *lines, struct ply_header *header) {
    struct word name;
    double count;
    if (!lines_word(lines, &name) || !lines_numbers(lines, &count, 1) ||
        !(count >= 0 && count < 1e15))
        return false;
    struct ply_element element = {word_is(name, "vertex")      ? PLY_VERTEX
                                  : word_is(name, "face")      ? PLY_FACE
                                  : word_is(name, "tristrips") ? PLY_STRIPS
                                                               : PLY_OTHER,
                                  (uint64_t)count, .first_property = header->properties->len};
    g_array_append_val(header->elements, element);
    return true;
}

static bool read_line(struct lines *lines, struct word key, struct ply_header *header) {
    struct word word;
    if (word_is(key, "property"))
        return read_property(lines, header);
    if (word_is(key, "element"))
        return read_element(lines, header);
    lines_word(lines, &word);
    if (word_is(key, "format")) {
        header->is_text = word_is(word, "ascii");
        header->is_big_endian = word_is(word, "binary_big_endian");
        return header->is_text || header->is_big_endian || word_is(word, "binary_little_endian");
    }
    if (word_is(word, "TextureFile"))
        g_ptr_array_add(header->textures, lines_rest(lines));
    return true;
}

/* A binary body may start with any byte, so this skips only the kind of line ending that the header
 * uses. */
static void pass_line_end(struct lines *lines, bool has_line_feeds) {
    while (lines->at < lines->end && (*lines->at == ' ' || *lines->at == '\t'))
        lines->at++;
    if (has_line_feeds && lines->at < lines->end && *lines->at == '\r')
        lines->at++;
    lines->at += lines->at < lines->end;
    lines->is_in_line = false;
}

bool ply_header_read(struct lines *lines, struct ply_header *header, struct error *err) {
    *header =
        (struct ply_header){.elements = g_array_new(FALSE, FALSE, sizeof(struct ply_element)),
                            .properties = g_array_new(FALSE, FALSE, sizeof(struct ply_property)),
                            .textures = g_ptr_array_new_with_free_func(g_free)};
    struct word key;
    if (!lines_next(lines, &key) || !word_is(key, "ply"))
        return error_set(err, "this is not a PLY file; export it again");
    while (lines_next(lines, &key) && lines->at - lines->start < HEADER_MAX_BYTES) {
        if (word_is(key, "end_header")) {
            pass_line_end(lines, memchr(lines->start, '\n', (size_t)(lines->at - lines->start)));
            return true;
        }
        if (!read_line(lines, key, header))
            return lines_refuse(lines, "its header is not valid", err);
    }
    return lines_refuse(lines, "its header has no end", err);
}

void ply_header_clear(struct ply_header *header) {
    g_array_unref(header->elements);
    g_array_unref(header->properties);
    g_ptr_array_unref(header->textures);
}
