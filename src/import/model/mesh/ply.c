/* PLY, as text or binary. Colours and texture coordinates may be on vertices or on faces. */
#include <math.h>
#include <string.h>

#include "files/limits.h"
#include "model/mesh/mesh.h"
#include "model/mesh/ply_header.h"
#include "model/readers.h"

#define HAS(element, role) ((element)->roles >> (role)&1)

struct ply {
    struct mesh mesh;
    struct lines lines;
    struct ply_header header;
    /* In the mesh's lists, the vertices' colours and texture coordinates come first, and the faces'
     * follow. */
    uint32_t vertex_count, face_colors;
    double values[PLY_UNUSED + 1]; /* of the current row */
    GArray *corners, *texcoords;
    double first_color[3];
    bool vertex_colors_differ;
};

static double from_bytes(const struct ply *ply, const char *at, struct ply_type type) {
    uint64_t bits = 0;
    for (int i = 0; i < type.size; i++)
        bits = bits << 8 | (uint8_t)at[ply->header.is_big_endian ? i : type.size - 1 - i];
    if (type.is_float) {
        float single;
        double wide;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        memcpy(&wide, &bits, sizeof wide);
        return type.size == 4 ? single : wide;
    }
    uint64_t sign = type.is_signed && type.size > 0 ? UINT64_C(1) << (8 * type.size - 1) : 0;
    return (double)(int64_t)((bits ^ sign) - sign);
}

static bool read_value(struct ply *ply, struct ply_type type, double *value, struct error *err) {
    struct lines *lines = &ply->lines;
    if (ply->header.is_text)
        return lines_numbers(lines, value, 1) || lines_refuse(lines, "a row lacks a number", err);
    if (lines->end - lines->at < type.size)
        return error_set(err, CUT_SHORT);
    *value = from_bytes(ply, lines->at, type);
    lines->at += type.size;
    return true;
}

static bool read_list(struct ply *ply, const struct ply_property *property, struct error *err) {
    double count = 0;
    if (!read_value(ply, property->count_type, &count, err))
        return false;
    if (!(count >= 0 && count <= (double)(ply->lines.end - ply->lines.at)))
        return error_set(err, CUT_SHORT);
    if (property->role == PLY_CORNERS && !mesh_allow(0, (uint64_t)count / 2, err))
        return false;
    GArray *list = property->role == PLY_CORNERS ? ply->corners : ply->texcoords;
    bool is_kept = property->role != PLY_UNUSED && count <= 2 * MODEL_TRIANGLES_MAX;
    if (is_kept)
        g_array_set_size(list, (guint)count);
    for (size_t i = 0; i < (size_t)count; i++)
        if (!read_value(ply, property->type,
                        is_kept ? &g_array_index(list, double, i) : &ply->values[PLY_UNUSED], err))
            return false;
    return true;
}

static bool read_row(struct ply *ply, const struct ply_element *element, struct error *err) {
    struct word first;
    if (ply->header.is_text && !lines_next(&ply->lines, &first))
        return error_set(err, CUT_SHORT);
    if (ply->header.is_text)
        ply->lines.at = first.text;
    const struct ply_property *property =
        &g_array_index(ply->header.properties, struct ply_property, element->first_property);
    for (guint i = 0; i < element->property_count; i++, property++) {
        if (!(property->count_type.size
                  ? read_list(ply, property, err)
                  : read_value(ply, property->type, &ply->values[property->role], err)))
            return false;
        if (property->role >= PLY_RED && property->role <= PLY_BLUE && !property->type.is_float) {
            double *value = &ply->values[property->role];
            *value += *value < 0 && property->type.size == 1 ? 256 : 0;
            ply->mesh.full_color = 255;
        }
    }
    return true;
}

static void add_vertex(struct ply *ply, const struct ply_element *element) {
    struct mesh *mesh = &ply->mesh;
    const double *color = ply->values + PLY_RED;
    uint32_t index = mesh->positions->len;
    if (HAS(element, PLY_RED))
        mesh_set_color(mesh, index, color);
    for (int i = 0; i < 3; i++) {
        ply->first_color[i] = index == 0 ? color[i] : ply->first_color[i];
        ply->vertex_colors_differ |= color[i] != ply->first_color[i];
    }
    mesh_add_position(mesh, ply->values + PLY_X);
    if (HAS(element, PLY_NORMAL_X))
        mesh_add_normal(mesh, ply->values + PLY_NORMAL_X);
    if (HAS(element, PLY_U) && mesh->texcoords->len == index)
        mesh_add_texcoord(mesh, ply->values + PLY_U);
}

static struct corner corner_at(const struct ply *ply, guint at) {
    double number = g_array_index(ply->corners, double, at);
    uint32_t index = number >= 0 && number < ply->vertex_count ? (uint32_t)number : MESH_NONE;
    return (struct corner){index, index, index, index};
}

/* Texture n is material n + 1. A face whose texture number is -1 has no texture. */
static uint32_t material_of(const struct ply *ply, const struct ply_element *element) {
    double number = HAS(element, PLY_TEXTURE_NUMBER) ? ply->values[PLY_TEXTURE_NUMBER] : 0;
    return number >= 0 && number + 1 < ply->mesh.materials->len ? (uint32_t)number + 1 : 0;
}

/* MeshLab writes colours for both vertices and faces, and fills one of the two sets with a single
 * colour. Face colours are therefore used only if the vertex colours are all equal. */
static bool add_face(struct ply *ply, const struct ply_element *element, struct error *err) {
    struct mesh *mesh = &ply->mesh;
    bool has_color = HAS(element, PLY_RED) && !ply->vertex_colors_differ;
    bool has_texcoords =
        HAS(element, PLY_TEXCOORDS) && ply->texcoords->len == 2 * ply->corners->len;
    uint32_t color = ply->vertex_count + ply->face_colors;
    if (has_color)
        mesh_set_color(mesh, color, ply->values + PLY_RED);
    ply->face_colors += has_color;
    while (has_texcoords && mesh->texcoords->len < ply->vertex_count)
        mesh_add_texcoord(mesh, (double[]){NAN, NAN});
    for (guint i = 0; i < ply->corners->len; i++) {
        struct corner corner = corner_at(ply, i);
        corner.color = has_color ? color : corner.color;
        if (has_texcoords) {
            corner.texcoord = mesh->texcoords->len;
            mesh_add_texcoord(mesh, &g_array_index(ply->texcoords, double, 2 * (size_t)i));
        }
        mesh_add_corner(mesh, corner);
    }
    return mesh_end_face(mesh, material_of(ply, element), err);
}

/* An index of -1 starts another strip. */
static bool add_strips(struct ply *ply, const struct ply_element *element, struct error *err) {
    bool ok = true;
    for (guint i = 0, length = 0; ok && i < ply->corners->len; i++) {
        length = g_array_index(ply->corners, double, i) == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        mesh_add_corner(&ply->mesh, corner_at(ply, i - 1 - length % 2));
        mesh_add_corner(&ply->mesh, corner_at(ply, i - 2 + length % 2));
        mesh_add_corner(&ply->mesh, corner_at(ply, i));
        ok = mesh_end_face(&ply->mesh, material_of(ply, element), err);
    }
    return ok;
}

static bool read_rows(struct ply *ply, const struct ply_element *element, struct error *err) {
    memset(ply->values, 0, sizeof ply->values);
    g_array_set_size(ply->corners, 0);
    bool ok = true;
    for (uint64_t row = 0; ok && element->property_count && row < element->count; row++) {
        if (!read_row(ply, element, err))
            return false;
        if (element->kind == PLY_VERTEX)
            add_vertex(ply, element);
        else if (element->kind == PLY_FACE)
            ok = add_face(ply, element, err);
        else if (element->kind == PLY_STRIPS)
            ok = add_strips(ply, element, err);
    }
    return ok;
}

static bool check_counts(struct ply *ply, struct error *err) {
    uint64_t vertices = 0, faces = 0;
    bool is_splat = false;
    for (guint i = 0; i < ply->header.elements->len; i++) {
        const struct ply_element *element =
            &g_array_index(ply->header.elements, struct ply_element, i);
        is_splat |= HAS(element, PLY_SPLAT);
        if (element->kind == PLY_VERTEX)
            vertices += MIN_OF(element->count, UINT32_MAX);
        else if (element->kind != PLY_OTHER)
            faces += MIN_OF(element->count, UINT32_MAX);
    }
    if (faces == 0)
        return error_set(err, "it has no triangles, as it is a %s; convert it to a mesh",
                         is_splat ? "Gaussian splat" : "point cloud");
    ply->vertex_count = (uint32_t)vertices;
    return mesh_allow(vertices, faces, err) &&
           (vertices <= (uint64_t)(ply->lines.end - ply->lines.at) || error_set(err, CUT_SHORT));
}

static bool read_body(struct ply *ply, struct error *err) {
    struct mesh *mesh = &ply->mesh;
    struct draft *draft = mesh->draft;
    if (!check_counts(ply, err) || (ply->header.is_text && !lines_check_text(&ply->lines, err)))
        return false;
    if (ply->header.textures->len > MODEL_TEXTURES_MAX)
        return error_set(err, "it is over the limit of %d textures; export it with fewer textures",
                         MODEL_TEXTURES_MAX);
    for (guint i = 0; i < ply->header.textures->len; i++) {
        struct mesh_material material = mesh_textured_material(
            mesh, draft_read_image(draft, draft->files.model_path, ply->header.textures->pdata[i]));
        mesh_add_material(mesh, &material);
    }
    for (guint i = 0; i < ply->header.elements->len; i++)
        if (!read_rows(ply, &g_array_index(ply->header.elements, struct ply_element, i), err))
            return false;
    /* Even colours of a floating-point type may range up to 255. */
    if (mesh->brightest > 2)
        mesh->full_color = mesh->brightest > 255 ? 65535 : 255;
    return mesh_finish(mesh, err);
}

bool read_ply(struct draft *draft, GBytes *file, struct error *err) {
    g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) texcoords = g_array_new(FALSE, FALSE, sizeof(double));
    struct ply ply = {mesh_start(draft), lines_of(file), .corners = corners,
                      .texcoords = texcoords};
    ply.mesh.is_scan = true;
    bool ok = ply_header_read(&ply.lines, &ply.header, err) && read_body(&ply, err);
    ply_header_clear(&ply.header);
    mesh_clear(&ply.mesh);
    return ok;
}
