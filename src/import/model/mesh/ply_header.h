/* Reads a PLY file's header, which describes the layout of its body. */
#pragma once

#include "model/mesh/lines.h"

/* What a property means to kmspin. */
enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NORMAL_X,
    PLY_NORMAL_Y,
    PLY_NORMAL_Z,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_U,
    PLY_V,
    PLY_TEXTURE_NUMBER,
    PLY_SPLAT,
    PLY_CORNERS, /* this role and the next are for list properties */
    PLY_TEXCOORDS,
    PLY_UNUSED,
};

struct ply_type {
    int size; /* 0 for none */
    bool is_signed, is_float;
};

struct ply_property {
    enum ply_role role;
    struct ply_type type, count_type;
};

struct ply_element {
    enum {
        PLY_OTHER,
        PLY_VERTEX,
        PLY_FACE,
        PLY_STRIPS,
    } kind;
    uint64_t count;
    guint first_property, property_count;
    unsigned roles; /* one bit for each role that its properties have */
};

struct ply_header {
    bool is_text, is_big_endian;
    GArray *elements, *properties;
    GPtrArray *textures; /* the names of their files */
};

/* Leaves lines at the first byte of the body. Call ply_header_clear() even if this fails. */
bool ply_header_read(struct lines *lines, struct ply_header *header, struct error *err);
void ply_header_clear(struct ply_header *header);
