/* What the XML in a 3MF's zip says, before any of it is followed up. */
#pragma once

#include "files/archive.h"
#include "model/affine.h"
#include "model/mesh/mesh.h"

/* A use of an object, in another or in the build. */
struct component {
    char *part; /* the path of the XML that has it */
    uint32_t id;
    struct affine transform;
};

struct package_triangle {
    uint32_t corners[3], group, properties[3]; /* the last two are MESH_NONE if not given */
};

struct resource {
    enum {
        RESOURCE_OBJECT,
        RESOURCE_COLORS,
        RESOURCE_TEXCOORDS,
        RESOURCE_LAYERS,
        RESOURCE_TEXTURE,
    } kind;
    /* Three for each position or colour, and two for each texel. For layers, one index into each.
     */
    GArray *numbers;
    GArray *triangles, *components;
    GArray *layers;           /* their ids, as numbers */
    uint32_t group, property; /* an object's defaults; group is also the texture of texels */
    char *path;               /* a texture's */
    uint8_t wrap[2];
    bool is_hidden; /* a support, or a slicer's marker */

    /* For the reader's own use. */
    uint32_t material;
    double triangle_count; /* 0 until it has been counted, and -1 meanwhile */
};

struct package {
    struct archive *archive;
    GHashTable *parts; /* for each path, its resources by their ids */
    GArray *build;     /* of struct component */
    int64_t xml_bytes;
    uint64_t positions, triangles;
    bool is_painted, has_beams, has_mixes;
};

/* Reads its main part. Call package_close() either way. */
bool package_open(struct package *package, GBytes *file, struct error *err);
void package_close(struct package *package);

/* Reads the part, unless it has been read. */
GHashTable *package_part(struct package *package, const char *path, struct error *err);
struct resource *package_resource(GHashTable *part, uint32_t id);

/* By a path as the XML has it. */
const struct member *package_member(const struct package *package, const char *path);
