/* Faces as OBJ, PLY, STL and 3MF have them: polygons, each of whose corners picks from several
 * lists. A reader fills these in, in any order, and mesh_finish() makes a draft of them. */
#pragma once

#include "model/draft.h"

#define MESH_NONE UINT32_MAX

/* Indices from 0. All but the position may be MESH_NONE, or past the end, which means the same. */
struct corner {
    uint32_t position, normal, texcoord, color;
};

struct mesh_material {
    struct draft_material draft;
    float scale[2], offset[2]; /* of texture coordinates, whose origin is at the bottom left */
    float plain_color[3];      /* for faces that have none */
};

struct mesh {
    struct draft *draft;
    GArray *positions, *normals, *texcoords, *colors, *corners, *faces;
    GArray *materials; /* the first is bare, for faces that name none */
    double origin[3];
    uint64_t triangles;
    uint32_t corners_in_faces;
    float full_color; /* the value that stands for 1 */
    float brightest;  /* of the values so far */
    bool is_scan;     /* so that its colours have their highlights in them already */
};

struct mesh mesh_start(struct draft *draft);
void mesh_clear(struct mesh *mesh);

/* Refuses, naming the limit, a mesh that is known to have at least so many. */
bool mesh_allow(uint64_t positions, uint64_t triangles, struct error *err);

void mesh_add_position(struct mesh *mesh, const double position[3]);
void mesh_add_normal(struct mesh *mesh, const double normal[3]);
void mesh_add_texcoord(struct mesh *mesh, const double texcoord[2]);

/* Those that have been passed over count as none. */
void mesh_set_color(struct mesh *mesh, uint32_t index, const double color[3]);

/* White and satin, and seen from both sides, as these formats promise nothing about winding. */
struct mesh_material mesh_plain_material(void);
uint32_t mesh_add_material(struct mesh *mesh, const struct mesh_material *material);

/* With this image of the draft's as its colour. */
struct mesh_material mesh_textured_material(struct mesh *mesh, int image);

void mesh_add_corner(struct mesh *mesh, struct corner corner);

/* Makes a face of the corners since the last. Fewer than three are dropped. */
bool mesh_end_face(struct mesh *mesh, uint32_t material, struct error *err);

bool mesh_finish(struct mesh *mesh, struct error *err);
