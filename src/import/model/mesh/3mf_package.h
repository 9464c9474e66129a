/* The contents of the XML files in a 3MF's zip, before their references are resolved. */
#pragma once

#include "files/archive.h"
#include "model/affine.h"
#include "model/mesh/lines.h"
#include "model/mesh/mesh.h"

/* A reference to an object, from another object or from the build. */
struct component {
    char *part; /* the path of the XML file that defines the object */
    uint32_t id;
    struct affine transform;
};

struct package_triangle {
    uint32_t corners[3], group, properties[3]; /* group and properties may be MESH_NONE */
    bool is_left_out;
};

struct resource {
    enum {
        RESOURCE_OBJECT,
        RESOURCE_COLORS,
        RESOURCE_TEXCOORDS,
        RESOURCE_LAYERS,
        RESOURCE_TEXTURE,
    } kind;
    /* Three numbers for each position or colour, and two for each pair of texture coordinates. For
     * RESOURCE_LAYERS, each entry has one index for each layer. */
    GArray *numbers;
    GArray *triangles, *components;
    GArray *layers; /* the layers' resource ids, as doubles */
    /* An object's defaults; for RESOURCE_TEXCOORDS, group is the id of the texture. */
    uint32_t group, property;
    char *path; /* the path of a texture's image */
    uint8_t wrap[2];
    bool is_hidden; /* a support, or a slicer's marker */

    /* These two fields are for 3mf.c. */
    uint32_t material;
    double triangle_count; /* 0 before it is counted, and -1 while it is being counted */
};

struct package {
    struct archive *archive;
    GHashTable *parts; /* for each path, its resources by their ids */
    GArray *build;     /* of struct component */
    GHashTable *main_part;
    char *main_path; /* of the main part, if a relationship names it */
    int64_t xml_bytes;
    uint64_t positions, triangles;
    bool is_painted, has_beams, has_mixes;
};

/* Opens the zip and reads its main part. Call package_close() even if this fails. */
bool package_open(struct package *package, GBytes *file, struct error *err);
void package_close(struct package *package);

/* Reads the part, unless it has been read. */
GHashTable *package_part(struct package *package, const char *path, struct error *err);
struct resource *package_resource(GHashTable *part, uint32_t id);

/* Calls visit for each element of an XML file in the zip, if that file is there. */
struct reader;
typedef void element_fn(void *context, const struct reader *element, const char *name);
bool package_visit(struct package *package, const char *path, element_fn *visit, void *context,
                   struct error *err);
struct word element_attribute(const struct reader *element,
                              const char *name);                        /* or an empty word */
uint32_t element_index(const struct reader *element, const char *name); /* or MESH_NONE */

/* Finds a member by its path as the XML writes it, which may be percent-encoded. */
const struct member *package_member(const struct package *package, const char *path);
