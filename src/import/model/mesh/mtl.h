/* An OBJ's material libraries. */
#pragma once

#include "model/mesh/mesh.h"

enum mtl_map_kind {
    MTL_COLOR,
    MTL_AMBIENT,
    MTL_CUTOUT,
    MTL_GLOW,
    MTL_BUMP,
    MTL_NORMAL,
    MTL_ROUGHNESS,
    MTL_METAL,
    MTL_MAP_COUNT,
};

struct mtl_map {
    char *name; /* NULL if there is no such map */
    double scale[2], offset[2], strength;
    bool is_clamped;
};

struct mtl_material {
    const char *library; /* its path, from which those of textures start */
    double color[3], glow[3];
    double opacity, transparency, roughness, metal; /* NaN where it does not say */
    struct mtl_map maps[MTL_MAP_COUNT];
    GPtrArray *unused_maps; /* the file names of those that kmspin has no use for, or NULL */
};

struct mtl_libraries {
    GHashTable *paths;    /* that have been read */
    GPtrArray *materials; /* of struct mtl_material */
    GHashTable *by_name;  /* also in lower case */
};

struct mtl_libraries mtl_start(void);
void mtl_clear(struct mtl_libraries *libraries);

/* Adds a file's materials, unless it has been read. */
void mtl_read(struct mtl_libraries *libraries, const char *path, GBytes *file);

/* The files that the rest of a "mtllib" line names: one with spaces in its name, or several. */
GPtrArray *mtl_find_files(const struct model_files *files, const char *names);

const struct mtl_material *mtl_find(const struct mtl_libraries *libraries, const char *name);

#define MTL_MAX_BYTES (INT64_C(16) * 1024 * 1024)
