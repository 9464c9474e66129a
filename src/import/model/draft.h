/* A model between its reader and its flat form: one indexed mesh, whose vertices each name their
 * material, so that it can be simplified as a whole. */
#pragma once

#include "flat/model.h"
#include "import/model/files.h"

#define MODEL_TRIANGLES_MAX 10000000

/* No padding, as vertices are welded by their bytes. */
struct draft_vertex {
    float position[3]; /* from the draft's origin */
    int8_t normal[4];  /* all 0 if one has to be made */
    uint8_t color[4];
    float texel[2];
    uint32_t material;
};

struct draft_material {
    struct model_material flat; /* texture is an index into the draft's images */
    bool shows_back_if_open;
};

struct draft_image {
    char *name; /* for messages */
    GBytes *bytes;
    bool keeps_alpha;
};

struct draft {
    struct model_files files;
    GArray *vertices, *indices, *materials, *images;
    /* Taken off in double precision: survey coordinates have no digits to spare for a float. */
    double origin[3];
    bool has_origin;
};

/* A vertex as a reader has it. */
struct source_vertex {
    double position[3], normal[3];
    float color[4]; /* sRGB */
    float texel[2];
};

void draft_start(struct draft *draft, struct result *result, const char *path, const char *root);
void draft_clear(struct draft *draft);

/* Call with the whole model's count before reading it. Refuses, naming the limit, what is too many
 * for kmspin or for this board. extra_bytes is what the reader itself needs for each. */
bool draft_allow_triangles(uint64_t count, int extra_bytes, struct error *err);

/* White, opaque and untextured, with the highlight of the settings. */
struct draft_material draft_plain_material(void);
uint32_t draft_add_material(struct draft *draft, const struct draft_material *material);

/* Returns an image's index, or -1 if it has not been added. */
int draft_find_image(const struct draft *draft, const char *name, bool keeps_alpha);

/* Takes the bytes. With NULL, notes why the surface will be plain. */
int draft_add_image(struct draft *draft, const char *name, bool keeps_alpha, GBytes *bytes,
                    const struct error *why_not);

void draft_add_vertex(struct draft *draft, const struct source_vertex *vertex, uint32_t material);
void draft_add_triangle(struct draft *draft, uint32_t a, uint32_t b, uint32_t c);

struct draft_vertex *draft_vertices(const struct draft *draft);
uint32_t *draft_indices(const struct draft *draft);

/* Merges equal vertices, and drops those that are not used. */
void draft_weld(struct draft *draft);

/* For each vertex, a number that it shares with all others at the same position. Free it. */
uint32_t *draft_position_ids(const struct draft *draft);

void draft_set_normal(struct draft_vertex *vertex, const double normal[3]);
