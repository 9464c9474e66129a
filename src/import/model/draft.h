/* A model between its reader and its flat form: one indexed mesh, whose vertices each name their
 * material, so that it can be simplified as a whole. */
#pragma once

#include "flat/model.h"
#include "model/affine.h"
#include "model/files.h"

#define MODEL_TRIANGLES_MAX 10000000

/* No padding, as vertices are welded by their bytes. */
struct draft_vertex {
    float position[3]; /* from the draft's origin */
    int8_t normal[4];  /* all 0 if one has to be made */
    uint8_t color[4];  /* sRGB */
    float texcoord[2];
    uint32_t material, extras;
};

/* What most large meshes do without. The first of a draft's is all zero, and they share that. */
struct draft_extras {
    float second_texcoord[2];
    uint32_t first_delta, delta_count; /* here a delta's "vertex" is its morph target */
    struct influences influences;
    int8_t tangent[4]; /* all 0 if one has to be made */
};

struct draft_material {
    struct model_material flat; /* colours in sRGB, and textures as indices into the draft's */
    bool shows_back_if_open;
    bool is_bare;           /* the file says nothing of its looks */
    bool is_printed;        /* it has only plain colours, which hide its shape as clay would */
    uint32_t motion, joint; /* as in a model_part */
};

struct draft_image {
    char *name; /* for messages */
    GBytes *bytes;
};

enum recipe {
    RECIPE_COLOR,       /* the first image; the fourth, if there is one, gives its alpha */
    RECIPE_NORMAL,      /* the first image, with its x and y scaled */
    RECIPE_CHANNELS,    /* each channel from the same channel of its own image, or else white */
    RECIPE_GLOSS_COLOR, /* these two from a diffuse image and a specular-glossiness one */
    RECIPE_GLOSS_SURFACE,
};

/* How a texture is made. No padding, as equal ones are shared. */
struct draft_texture {
    int32_t recipe, images[4]; /* -1 for none */
    int32_t sources[4];        /* RECIPE_CHANNELS: the channel to take of each */
    int32_t keeps_alpha, stays_srgb;
    /* The normals' scale; the occlusion's strength, where the first channel is that; or the linear
     * diffuse and specular colours and the glossiness. */
    float factors[7];
    int32_t has_occlusion;
    int32_t may_be_heights; /* MTL has one keyword for those and for normals */
};

struct draft_joint {
    uint32_t node;
    struct affine to_node; /* from where the reader has put its vertices */
};

/* Empty for a model that stands still. */
struct draft_animation {
    GArray *nodes, *joints, *channels, *numbers, *deltas;
    uint32_t morph_count;
    float duration_s;
    /* The vertices of an animated model may lie elsewhere than in its rest pose. */
    double rest_low[3], rest_high[3];
    char too_heavy[160]; /* why it cannot be played, if it cannot */
};

struct draft {
    struct model_files files;
    const struct import_request *request;
    bool is_posed;    /* as at the start of its animation, which is too heavy to play */
    bool is_low_poly; /* so that faces with no normals stay flat, as glTF asks */
    GArray *vertices, *indices, *extras, *materials, *images, *textures;
    struct draft_animation animation;
    struct model_sun sun;
    /* Taken off in double precision: survey coordinates have no digits to spare for a float. */
    double origin[3];
    bool has_origin;
};

/* A vertex as a reader has it. */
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

/* Call with the whole model's count before reading it. Refuses, naming the limit, what is too many
 * for kmspin or for this board. extra_bytes is what the reader itself needs for each. */
bool draft_allow_triangles(uint64_t count, int extra_bytes, struct error *err);

/* White, opaque, untextured and not metal, with the highlight of the settings. */
struct draft_material draft_plain_material(void);
uint32_t draft_add_material(struct draft *draft, const struct draft_material *material);
struct draft_material *draft_material_at(const struct draft *draft, uint32_t index);

/* Returns an image's index, or -1 if it has not been added. */
int draft_find_image(const struct draft *draft, const char *name);

/* Takes the bytes. With NULL, notes why the surface will be plain. */
int draft_add_image(struct draft *draft, const char *name, GBytes *bytes,
                    const struct error *why_not);

/* The same for a file that is named in the file from, unless it has been added. */
int draft_read_image(struct draft *draft, const char *from, const char *name);

/* Of one image, as a colour. */
struct draft_texture draft_texture_of(int image);

/* Returns its index, which is an equal one's if there is that; or -1 if it has no image. */
int draft_add_texture(struct draft *draft, const struct draft_texture *texture);

void draft_add_vertex(struct draft *draft, const struct source_vertex *vertex, uint32_t material);
void draft_add_triangle(struct draft *draft, uint32_t a, uint32_t b, uint32_t c);

struct draft_vertex *draft_vertices(const struct draft *draft);
uint32_t *draft_indices(const struct draft *draft);
struct draft_extras *draft_extras_of(const struct draft *draft, const struct draft_vertex *vertex);

/* Merges equal vertices, and drops those that are not used. */
void draft_weld(struct draft *draft);

/* For each vertex, a number that it shares with all others at the same position. Free it. */
uint32_t *draft_position_ids(const struct draft *draft);

/* Zero for one that has no length. */
void draft_set_direction(int8_t out[3], const double direction[3]);
