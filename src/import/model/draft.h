/* A draft is a model that has been read but not yet packed into a flat file. It is one indexed
 * mesh, in which each vertex names its material, so that the model can be simplified as a whole. */
#pragma once

#include "flat/model.h"
#include "model/affine.h"
#include "model/files.h"

#define MODEL_TRIANGLES_MAX 10000000

/* This struct must have no padding, as vertices are welded by comparing their bytes. */
struct draft_vertex {
    float position[3]; /* relative to the draft's origin */
    int8_t normal[4];  /* all 0 if one has to be made */
    uint8_t color[4];  /* sRGB */
    float texcoord[2];
    uint32_t material, extras;
};

/* Vertex attributes that most large meshes lack. A draft's first entry is all zero, and vertices
 * with none of these attributes share it. */
struct draft_extras {
    float second_texcoord[2];
    uint32_t first_delta, delta_count; /* in a draft, a delta's "vertex" is its morph target */
    struct influences influences;
    int8_t tangent[4]; /* all 0 if one has to be made */
};

struct draft_material {
    struct model_material flat; /* with sRGB colours, and indices into the draft's textures */
    bool shows_back_if_open;
    bool is_bare;           /* the file gives it no colour or texture */
    bool is_printed;        /* it has only flat colours, so it needs ambient occlusion */
    uint32_t motion, joint; /* as in a model_part */
};

struct draft_image {
    char *name; /* for messages */
    GBytes *bytes;
};

enum recipe {
    RECIPE_COLOR,       /* images[0], with alpha from images[3] if that is set */
    RECIPE_NORMAL,      /* images[0], with its x and y scaled */
    RECIPE_CHANNELS,    /* each channel from its own image, or else white */
    RECIPE_GLOSS_COLOR, /* base colour, from a diffuse and a specular-glossiness image */
    /* Roughness and metal, from the same two images. */
    RECIPE_GLOSS_SURFACE,
};

/* How a texture is made from images. This struct must have no padding, as equal textures are found
 * by comparing their bytes. */
struct draft_texture {
    int32_t recipe, images[4]; /* -1 for none */
    int32_t sources[4];        /* RECIPE_CHANNELS: which channel to take from each image */
    int32_t keeps_alpha, stays_srgb;
    /* For a normal map, factors[0] is its scale. With has_occlusion, factors[0] is the occlusion's
     * strength. The gloss recipes use all seven: linear diffuse RGB, linear specular RGB, and
     * glossiness. */
    float factors[7];
    int32_t has_occlusion;
    int32_t may_be_heights; /* MTL has one keyword for height maps and normal maps */
};

struct draft_joint {
    uint32_t node;
    struct affine to_node; /* from the space in which the reader stored the vertices */
};

/* Empty for a model that stands still. */
struct draft_animation {
    GArray *nodes, *joints, *channels, *numbers, *deltas;
    uint32_t morph_count;
    float duration_s;
    /* The bounding box of the rest pose. An animated model's vertices may be stored in another
     * pose. */
    double rest_low[3], rest_high[3];
    char too_heavy[160]; /* why the animation cannot be played, or empty */
};

struct draft {
    struct model_files files;
    const struct import_request *request;
    bool is_posed;    /* use the first frame of an animation that is too heavy to play */
    bool is_low_poly; /* faces with no normals are shaded flat, as glTF specifies */
    GArray *vertices, *indices, *extras, *materials, *images, *textures;
    struct draft_animation animation;
    struct model_sun sun;
    /* Subtracted from each position in double precision, as georeferenced coordinates would lose
     * their detail in a float. */
    double origin[3];
    bool has_origin;
};

/* A vertex as a reader supplies it. */
struct source_vertex {
    double position[3], normal[3];
    float color[4]; /* sRGB */
    float texcoord[2];
    const struct draft_extras *extras; /* or NULL */
};

void draft_start(struct draft *draft, struct result *result, const struct import_request *request);
void draft_clear(struct draft *draft);

static inline bool draft_is_animated(const struct draft *draft) {
    return draft->animation.nodes->len > 0;
}

/* Call this with the whole model's triangle count before reading the triangles. Refuses a count
 * that is over kmspin's limit or would not fit this board's memory. extra_bytes is the memory that
 * the reader itself needs for each triangle. */
bool draft_allow_triangles(uint64_t count, int extra_bytes, struct error *err);

/* A white, opaque, untextured dielectric, whose highlight comes from the settings. */
struct draft_material draft_plain_material(void);
uint32_t draft_add_material(struct draft *draft, const struct draft_material *material);
struct draft_material *draft_material_at(const struct draft *draft, uint32_t index);

/* Returns an image's index, or -1 if it has not been added. */
int draft_find_image(const struct draft *draft, const char *name);

/* Takes ownership of the bytes, and returns the image's index. If bytes is NULL, why_not is noted
 * as the reason that a surface lacks its texture. */
int draft_add_image(struct draft *draft, const char *name, GBytes *bytes,
                    const struct error *why_not);

/* Reads and adds the image that the file at the path "from" refers to by name, unless the image has
 * been added already. */
int draft_read_image(struct draft *draft, const char *from, const char *name);

/* A colour texture that is made from one image. */
struct draft_texture draft_texture_of(int image);

/* Returns the texture's index, reusing an equal texture if there is one. Returns -1 if none of its
 * images was read. */
int draft_add_texture(struct draft *draft, const struct draft_texture *texture);

void draft_add_vertex(struct draft *draft, const struct source_vertex *vertex, uint32_t material);
void draft_add_triangle(struct draft *draft, uint32_t a, uint32_t b, uint32_t c);

struct draft_vertex *draft_vertices(const struct draft *draft);
uint32_t *draft_indices(const struct draft *draft);
struct draft_extras *draft_extras_of(const struct draft *draft, const struct draft_vertex *vertex);

/* Merges equal vertices, and drops those that are not used. */
void draft_weld(struct draft *draft);

/* Returns an id for each vertex, which is the same for all vertices at one position. The caller
 * frees the array. */
uint32_t *draft_position_ids(const struct draft *draft);

/* Stores a direction as a unit vector, scaled to 127. A direction with no length gives zero. */
void draft_set_direction(int8_t out[3], const double direction[3]);
