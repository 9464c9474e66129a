/* Reads an OBJ's material libraries, the MTL files. */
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
    const char *library; /* the MTL file's path, to which texture paths are relative */
    double color[3], glow[3];
    double opacity, transparency, roughness, metal; /* NaN if the file does not give them */
    struct mtl_map maps[MTL_MAP_COUNT];
    GPtrArray *unused_maps; /* the file names of the maps that kmspin does not use, or NULL */
};

struct mtl_libraries {
    GHashTable *paths;    /* of the MTL files that have been read */
    GPtrArray *materials; /* of struct mtl_material */
    GHashTable *by_name;  /* by exact name and by loose_name() */
};

struct mtl_libraries mtl_start(void);
void mtl_clear(struct mtl_libraries *libraries);

/* Adds a file's materials, unless the file has been read already. */
void mtl_read(struct mtl_libraries *libraries, const char *path, GBytes *file);

/* Finds the files that a "mtllib" line names. The line may hold several names, or one name with
 * spaces in it. */
GPtrArray *mtl_find_files(const struct model_files *files, const char *names);

const struct mtl_material *mtl_find(const struct mtl_libraries *libraries, const char *name);

#define MTL_MAX_BYTES (INT64_C(16) * 1024 * 1024)
