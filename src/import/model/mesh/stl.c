/* STL, as text or binary. The file's normals are ignored, as one normal for each face makes every
 * curve look faceted. */
#include <string.h>

#include "files/limits.h"
#include "model/mesh/lines.h"
#include "model/mesh/mesh.h"
#include "model/readers.h"

#define TITLE_BYTES 80
#define HEADER_BYTES 84
#define FACET_BYTES 50
#define COLOR_FLAG 0x8000

static void add_corner(struct mesh *mesh, const double position[3], uint32_t color) {
    mesh_add_corner(mesh, (struct corner){mesh->positions->len, MESH_NONE, MESH_NONE, color});
    mesh_add_position(mesh, position);
}

static bool read_text(struct mesh *mesh, GBytes *file, struct error *err) {
    struct lines lines = lines_of(file);
    bool ok = lines_check_text(&lines, err), has_ended = false, has_begun = false;
    for (struct word word; ok && lines_next(&lines, &word);) {
        /* A few programs write a whole facet on one line. */
        for (bool has_word = true; ok && has_word; has_word = lines_word(&lines, &word)) {
            double position[3];
            if (word_is(word, "vertex")) {
                ok = lines_numbers(&lines, position, 3) == 3 ||
                     lines_refuse(&lines, "a position lacks a number", err);
                if (ok)
                    add_corner(mesh, position, MESH_NONE);
                has_ended = false;
            } else if (word_is(word, "endloop") || word_is(word, "endfacet") ||
                       word_is(word, "facet")) {
                ok = mesh_end_face(mesh, 0, err);
            } else if (word_is(word, "solid") || word_is(word, "endsolid")) {
                has_ended = word.length > 5 || mesh->faces->len > 0; /* also "end solid" */
                has_begun = true;
                break; /* what follows is a name */
            }
        }
    }
    if (ok && !has_begun && mesh->positions->len == 0)
        return error_set(err, "this is not an STL file; export it again");
    return ok && (has_ended || error_set(err, CUT_SHORT)) && mesh_end_face(mesh, 0, err);
}

static uint16_t attribute_of(const uint8_t *facet) {
    return (uint16_t)(facet[FACET_BYTES - 2] | facet[FACET_BYTES - 1] << 8);
}

/* There are two conventions for colour. Magics names a default colour in the title. A facet has its
 * own colour if COLOR_FLAG is clear, with red in the low bits. VisCAM sets COLOR_FLAG on a coloured
 * facet, and has blue in the low bits. */
struct convention {
    const uint8_t *default_color;
    bool has_own_colors;
};

static struct convention find_convention(const uint8_t *bytes, uint32_t count) {
    const uint8_t *named = memmem(bytes, TITLE_BYTES - 3, "COLOR=", 6);
    struct convention convention = {named ? named + 6 : NULL, false};
    for (size_t i = 0; i < count && !convention.has_own_colors; i++)
        convention.has_own_colors = attribute_of(bytes + HEADER_BYTES + i * FACET_BYTES) != 0;
    return convention;
}

/* A colour's index is its 15-bit value, and the default colour's index follows all of those. */
static uint32_t add_color(struct mesh *mesh, struct convention convention, uint16_t bits) {
    const uint8_t *usual = convention.default_color;
    bool is_own = convention.has_own_colors && !(bits & COLOR_FLAG) == (usual != NULL);
    if (!is_own && !usual)
        return MESH_NONE;
    double color[3];
    for (int i = 0; i < 3; i++)
        color[i] = is_own ? (bits >> 5 * (usual ? i : 2 - i) & 31) / 31.0 : usual[i] / 255.0;
    uint32_t index = is_own ? bits & ~COLOR_FLAG : COLOR_FLAG;
    mesh_set_color(mesh, index, color);
    return index;
}

static bool read_binary(struct mesh *mesh, const uint8_t *bytes, uint32_t count,
                        struct error *err) {
    struct convention convention = find_convention(bytes, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const uint8_t *facet = bytes + HEADER_BYTES + i * FACET_BYTES;
        union {
            uint32_t words[12];
            float numbers[4][3];
        } own;
        memcpy(&own, facet, sizeof own);
        for (int j = 0; j < 12; j++)
            own.words[j] = GUINT32_FROM_LE(own.words[j]);
        uint32_t color = add_color(mesh, convention, attribute_of(facet));
        for (int j = 1; j < 4; j++)
            add_corner(mesh, (double[]){own.numbers[j][0], own.numbers[j][1], own.numbers[j][2]},
                       color);
        ok = mesh_end_face(mesh, 0, err);
    }
    return ok;
}

static bool read_any(struct mesh *mesh, GBytes *file, struct error *err) {
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    /* A binary file may also begin with "solid", but its triangle count always contains a zero
     * byte. */
    if (size < HEADER_BYTES || !memchr(bytes, '\0', HEADER_BYTES) ||
        memcmp(bytes, "\xff\xfes", 3) == 0)
        return read_text(mesh, file, err);
    uint32_t count;
    memcpy(&count, bytes + TITLE_BYTES, sizeof count);
    count = GUINT32_FROM_LE(count);
    size_t facets_in_file = (size - HEADER_BYTES) / FACET_BYTES;
    /* A streaming exporter left the count at 0. */
    if (count == 0 && (size - HEADER_BYTES) % FACET_BYTES == 0)
        count = (uint32_t)facets_in_file;
    if (!mesh_allow(3 * (uint64_t)count, count, err))
        return false;
    return count <= facets_in_file ? read_binary(mesh, bytes, count, err)
                                   : error_set(err, CUT_SHORT);
}

bool read_stl(struct draft *draft, GBytes *file, struct error *err) {
    struct mesh mesh = mesh_start(draft);
    bool ok = read_any(&mesh, file, err) && mesh_finish(&mesh, err);
    mesh_clear(&mesh);
    return ok;
}
