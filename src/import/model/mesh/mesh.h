/* A mesh as OBJ, PLY, STL and 3MF describe it: polygons, whose corners each index several attribute
 * lists. A reader fills in the lists in any order, and mesh_finish() adds the mesh to the draft. */
#pragma once

#include "model/draft.h"

#define MESH_NONE UINT32_MAX

/* Indices count from 0. Any index but the position may be MESH_NONE or out of range, which both
 * mean that the corner lacks that attribute. */
struct corner {
    uint32_t position, normal, texcoord, color;
};

struct mesh_material {
    struct draft_material draft;
    float scale[2], offset[2]; /* of texture coordinates, whose origin is at the bottom left */
    float plain_color[3];      /* for faces that have no texture coordinates */
};

struct mesh {
    struct draft *draft;
    GArray *positions, *normals, *texcoords, *colors, *corners, *faces;
    GArray *materials; /* entry 0 is for faces that name no material */
    double origin[3];
    uint64_t triangles;
    uint32_t corners_in_faces;
    float full_color; /* the colour value that stands for full intensity */
    float brightest;  /* the largest colour value so far */
    bool is_scan;     /* a scan's colours include its highlights, so it is matte */
};

struct mesh mesh_start(struct draft *draft);
void mesh_clear(struct mesh *mesh);

/* Call this with the counts that are known so far. Refuses a mesh that is over a limit. */
bool mesh_allow(uint64_t positions, uint64_t triangles, struct error *err);

void mesh_add_position(struct mesh *mesh, const double position[3]);
void mesh_add_normal(struct mesh *mesh, const double normal[3]);
void mesh_add_texcoord(struct mesh *mesh, const double texcoord[2]);

/* Any indices that this skips are marked as having no colour. */
void mesh_set_color(struct mesh *mesh, uint32_t index, const double color[3]);

/* A white, semi-gloss material. It is double-sided, as these formats do not guarantee a winding
 * order. */
struct mesh_material mesh_plain_material(void);
uint32_t mesh_add_material(struct mesh *mesh, const struct mesh_material *material);

/* A matte material whose base colour is this image of the draft. */
struct mesh_material mesh_textured_material(struct mesh *mesh, int image);

void mesh_add_corner(struct mesh *mesh, struct corner corner);

/* Makes a face of the corners that were added since the last face. A face with fewer than three
 * corners is dropped. */
bool mesh_end_face(struct mesh *mesh, uint32_t material, struct error *err);

bool mesh_finish(struct mesh *mesh, struct error *err);
