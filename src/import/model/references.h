/* Finds out which pictures are models' textures, without importing the models. */
#pragma once

#include "files/result.h"

#define REFERENCES_GUESS_BYTES (INT64_C(32) * 1024 * 1024)

struct references {
    struct result *result;
    const char *root;
    /* Maps each file's real path to the set of files that refer to it, as interned paths. */
    GHashTable *paths;
    int64_t guess_budget; /* the bytes that may still be searched */
};

/* Records that the file "user" refers to the file at path. user is empty if a setting refers to
 * it. */
void references_add(struct references *references, const char *user, const char *path);

/* Adds the files that a model or an MTL file refers to. Other kinds of file add nothing. */
void references_collect(struct references *references, const char *path);

/* For a model in a format that kmspin does not read, searches its bytes for the names of pictures.
 * Most formats store their textures' names as plain text. */
void references_guess(struct references *references, const char *path);
