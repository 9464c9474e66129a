/* The preflight of PLY: walks through every element that the header promises. */
#include <math.h>
#include <string.h>

#include "import/model/lines.h"
#include "import/model/readers.h"

#define ELEMENTS_MAX 16
#define BAD_HEADER "its PLY header is damaged; export it again"

struct property {
    int size, count_size; /* count_size is 0 unless it is a list */
    int axis;             /* of a vertex's position, or -1 */
    bool is_corners;      /* of a face */
};

struct element {
    uint64_t count;
    bool is_vertex;
    struct property properties[LINE_WORDS_MAX];
    int property_count;
};

struct ply {
    struct lines lines;
    bool is_text, is_big_endian;
    struct element elements[ELEMENTS_MAX];
    int element_count;
    uint64_t vertex_count, triangles;
    uint8_t *moved; /* a copy of a binary file, once a position has had to be changed */
};

static int size_of_type(const struct lines *lines, int word) {
    static const char *const names[][6] = {{"char", "uchar", "int8", "uint8"},
                                           {"short", "ushort", "int16", "uint16"},
                                           {"int", "uint", "int32", "uint32", "float", "float32"},
                                           {"double", "float64"}};
    for (int i = 0; i < COUNT_OF(names); i++)
        for (int j = 0; j < COUNT_OF(names[i]) && names[i][j]; j++)
            if (lines_word_is(lines, word, names[i][j]))
                return 1 << i;
    return 0;
}

static bool read_property(const struct lines *lines, struct element *element) {
    if (element->property_count == LINE_WORDS_MAX)
        return false;
    bool is_list = lines_word_is(lines, 1, "list");
    struct property property = {
        size_of_type(lines, is_list ? 3 : 1), is_list ? size_of_type(lines, 2) : 0, -1,
        lines_word_is(lines, 4, "vertex_indices") || lines_word_is(lines, 4, "vertex_index")};
    for (int axis = 0; element->is_vertex && axis < 3; axis++)
        if (lines_word_is(lines, 2, (char[]){(char)('x' + axis), '\0'}))
            property.axis = axis;
    element->properties[element->property_count++] = property;
    return property.size && (!is_list || property.count_size);
}

static bool read_header(struct ply *ply, struct error *err) {
    struct lines *lines = &ply->lines;
    bool ok = lines_next(lines) && lines_word_is(lines, 0, "ply"), has_faces = false;
    while (ok && lines_next(lines) && !lines_word_is(lines, 0, "end_header")) {
        if (lines_word_is(lines, 0, "format")) {
            ply->is_text = lines_word_is(lines, 1, "ascii");
            ply->is_big_endian = lines_word_is(lines, 1, "binary_big_endian");
        } else if (lines_word_is(lines, 0, "element")) {
            double count = lines_number(lines, 2);
            if (!(count >= 0 && count < 1e15) || ply->element_count == ELEMENTS_MAX)
                return error_set(err, BAD_HEADER);
            struct element *element = &ply->elements[ply->element_count++];
            *element =
                (struct element){(uint64_t)count, .is_vertex = lines_word_is(lines, 1, "vertex")};
            ply->vertex_count += element->is_vertex ? element->count : 0;
            bool is_face = lines_word_is(lines, 1, "face");
            has_faces |= is_face && count > 0;
            if (is_face && !draft_allow_triangles(element->count, ASSIMP_BYTES_PER_TRIANGLE, err))
                return false;
        } else if (lines_word_is(lines, 0, "property") && ply->element_count > 0) {
            ok = read_property(lines, &ply->elements[ply->element_count - 1]);
        }
    }
    if (!ok || lines->word_count == 0 ||
        memchr(lines->copied, '\0', (size_t)(lines->next - lines->copied)))
        return error_set(err, BAD_HEADER);
    return has_faces || error_set(err, "it has no triangles; a point cloud cannot be shown");
}

static bool check_corner(const struct ply *ply, double index, struct error *err) {
    return (index >= 0 && index < (double)ply->vertex_count) ||
           error_set(err, "an index is out of range; export it again");
}

static bool walk_text_row(struct ply *ply, const struct element *element, struct error *err) {
    struct lines *lines = &ply->lines;
    if (!lines_next(lines))
        return error_set(err, MODEL_CUT_SHORT);
    int word = 0, places[3], found = 0;
    for (int p = 0; p < element->property_count && word < LINE_WORDS_MAX; p++) {
        const struct property *property = &element->properties[p];
        double count = property->count_size ? lines_number(lines, word++) : 1;
        if (!(count >= 0 && word + count <= lines->word_count))
            return error_set(err, MODEL_CUT_SHORT);
        for (int i = word; property->is_corners && i < word + count && i < LINE_WORDS_MAX; i++)
            if (!check_corner(ply, lines_number(lines, i), err))
                return false;
        ply->triangles += property->is_corners ? (uint64_t)fmax(count - 2, 0) : 0;
        if (property->axis >= 0 && found < 3)
            places[found++] = word;
        word += (int)count;
    }
    return found < 3 || lines_take_position(lines, places, err);
}

static uint64_t load(const struct ply *ply, const char *at, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | (uint8_t)at[ply->is_big_endian ? i : size - 1 - i];
    return value;
}

/* A float has lost its digits already. A double has not, until assimp reads it. */
static void move_double(struct ply *ply, const char *at, int axis, bool is_first) {
    struct lines *lines = &ply->lines;
    union {
        uint64_t bits;
        double number;
    } value = {load(ply, at, 8)};
    if (!ply->moved)
        ply->moved = g_memdup2(lines->copied, (size_t)(lines->end - lines->copied));
    if (is_first)
        lines->origin[axis] = value.number;
    value.number -= lines->origin[axis];
    value.bits = ply->is_big_endian ? GUINT64_TO_BE(value.bits) : GUINT64_TO_LE(value.bits);
    memcpy(ply->moved + (at - lines->copied), &value, sizeof value);
}

static bool walk_binary_row(struct ply *ply, const struct element *element, bool is_first,
                            struct error *err) {
    struct lines *lines = &ply->lines;
    for (int p = 0; p < element->property_count; p++) {
        const struct property *property = &element->properties[p];
        if (lines->end - lines->next < property->count_size)
            return error_set(err, MODEL_CUT_SHORT);
        uint64_t count = property->count_size ? load(ply, lines->next, property->count_size) : 1;
        lines->next += property->count_size;
        if (count > (uint64_t)(lines->end - lines->next) / (uint64_t)property->size ||
            (property->is_corners && count == 0))
            return error_set(err, MODEL_CUT_SHORT);
        if (property->axis >= 0 && property->size == 8)
            move_double(ply, lines->next, property->axis, is_first);
        ply->triangles += property->is_corners && count > 2 ? count - 2 : 0;
        for (; count > 0; count--, lines->next += property->size)
            if (property->is_corners &&
                !check_corner(ply, (double)load(ply, lines->next, property->size), err))
                return false;
    }
    return true;
}

GBytes *preflight_ply(GBytes *file, struct error *err) {
    struct ply ply = {.lines = lines_of(file)};
    struct lines *lines = &ply.lines;
    bool ok = read_header(&ply, err);
    /* assimp ends a line at one, and then takes vertices for faces. */
    if (ok && ply.is_text && memchr(lines->next, '\0', (size_t)(lines->end - lines->next)))
        ok = error_set(err, "the file is damaged, as its text has a zero byte; copy it again");
    if (ok && !ply.is_text) {
        lines->next += lines->next < lines->end && *lines->next == '\r';
        lines->next += lines->next < lines->end;
    }
    for (const struct element *element = ply.elements; element < ply.elements + ply.element_count;
         element++)
        for (uint64_t row = 0; ok && element->property_count && row < element->count; row++)
            ok = ply.is_text ? walk_text_row(&ply, element, err)
                             : walk_binary_row(&ply, element, row == 0, err);
    ok = ok && draft_allow_triangles(ply.triangles, ASSIMP_BYTES_PER_TRIANGLE, err);
    if (ok && ply.moved)
        return g_bytes_new_take(ply.moved, (size_t)(lines->end - lines->copied));
    g_free(ply.moved);
    return lines_finish(lines, file, ok);
}
