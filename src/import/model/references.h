/* Which pictures are a model's textures, for the price of a glance at it. */
#pragma once

#include "files/result.h"

#define REFERENCES_GUESS_BYTES (INT64_C(32) * 1024 * 1024)

struct references {
    struct result *result;
    const char *root;
    /* From each file's real path to a set of the interned paths of the files that name it. */
    GHashTable *paths;
    int64_t guess_budget; /* the bytes that may still be searched */
};

/* Notes that user names the file at path. user is empty for a setting. */
void references_add(struct references *references, const char *user, const char *path);

/* Of a model or a material library. Other files add nothing. */
void references_collect(struct references *references, const char *path);

/* Of a model that kmspin does not read: most formats hold their textures' names as plain text. */
void references_guess(struct references *references, const char *path);
