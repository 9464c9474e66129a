/* Declarations that the files of the glTF reader share. json-c parses the JSON, and the buffers
 * stay mapped. Every index and length in the file is checked where it is used. */
#pragma once

#include <json.h>

#include "model/draft.h"

struct gltf {
    struct draft *draft;
    json_object *root;
    GBytes *own_buffer;    /* a GLB's binary chunk */
    GHashTable *loaded;    /* buffers and decompressed views, by their JSON objects */
    GHashTable *materials; /* the materials read so far, by their JSON objects */
    bool is_bare_scan;     /* a detailed mesh, in a file with no material */
    bool marks_two_sides;  /* some material is doubleSided, so the rest are one-sided on purpose */
    struct error *err;
};

/* json.c. Absent members, and members of the wrong type, read as NULL or as the default. */
json_object *gltf_member(json_object *object, const char *key);
json_object *gltf_extension(json_object *object, const char *name);
size_t gltf_length(json_object *array);
json_object *gltf_at(json_object *array, size_t index);
const char *gltf_text(json_object *object, const char *key);
double gltf_number(json_object *object, const char *key, double otherwise);
bool gltf_flag(json_object *object, const char *key);
uint64_t gltf_count(json_object *object, const char *key); /* 2^40 if it is negative or too large */
void gltf_numbers(json_object *object, const char *key, double *out, size_t count);
/* Returns the entry at index in the named top-level array. Sets the error if there is no such
 * entry. */
json_object *gltf_follow(struct gltf *gltf, const char *list, json_object *index);
bool gltf_damaged(struct gltf *gltf, const char *what);

/* data.c */
struct accessor {
    const uint8_t *data; /* NULL if the accessor is absent */
    size_t count, stride;
    int components, type;
    double scale; /* the factor that normalises integer values */
    void *owned;
};
#define GLTF_FLOAT 5126
#define GLTF_UNSIGNED_INT 5125

GBytes *gltf_read_uri(struct gltf *gltf, const char *uri, int64_t max_bytes, struct error *err);
const uint8_t *gltf_view(struct gltf *gltf, json_object *index, size_t *size, size_t *stride);
/* Fills in every field except data. */
bool accessor_describe(struct gltf *gltf, json_object *index, struct accessor *accessor);
/* A NULL index gives an absent accessor. Call accessor_close() even if this fails. */
bool accessor_open(struct gltf *gltf, json_object *index, struct accessor *accessor);
void accessor_close(struct accessor *accessor);
/* Reads at most "most" components of one element, and leaves the rest of out unchanged. */
void accessor_read(const struct accessor *accessor, size_t element, double *out, int most);

/* scene.c */
bool gltf_add_scene(struct gltf *gltf);
