/* What kmspin asks of kmspin-import. Equal requests share one result. */
#pragma once

#include <limits.h>

#include "base/look.h"
#include "flat/file.h"

enum import_kind {
    IMPORT_FACE,
    IMPORT_BACKDROP,
    IMPORT_LOGO,
    IMPORT_QR,
    IMPORT_CAPTION,
    IMPORT_NOTICE,
    IMPORT_WARNING, /* a notice in red */
    IMPORT_CATALOG,
    IMPORT_FILE_CATALOG, /* of one picture or model that is shown alone */
    IMPORT_MODEL,
    IMPORT_ENVIRONMENT, /* its subject is empty for the studio */
};

/* What lies under a caption's letters. */
enum plate {
    PLATE_NONE,
    PLATE_ONE,  /* dark for light ink, and light for dark */
    PLATE_BOTH, /* in light ink and, below that, again in dark ink */
};

/* Those that a kind does not use are 0. */
struct import_options {
    int width_px, height_px; /* the most for the result; the first, for a model's textures */
    int fit, aspect;         /* a face's enum fit, and its width over its height in ASPECT_ONEs */
    int is_classic; /* a face with plain bars and no room round a logo; a model for Phong or Blinn
                     */
    int color;      /* 0xRRGGBB: a caption's ink, a light, or what is behind a backdrop */
    int type_px, text_place, plate; /* of text */
    int up, triangles, texture_mb;  /* a model's enum up_axis, and its budget */
    int deformed_vertices;          /* more than this are too many to animate */
    int exposure, eye_bearing,
        eye_height; /* of an environment, in THOUSANDTHS: of 1, and of a degree */
};

#define THOUSANDTHS 1000

struct import_request {
    enum import_kind kind;
    char subject[MAX_OF(PATH_MAX, CAPTION_SIZE)]; /* a path as the user gave it, or the text */
    char root[PATH_MAX];      /* no file outside this folder is read; empty for no such rule */
    char font[PATH_MAX];      /* a caption's: a path if it has a slash, or else a family */
    char animation[PATH_MAX]; /* a model's: "off", a name, or else the first */
    char link[PATH_MAX];      /* a notice's, for a QR code beside its text */
    /* A catalog passes over the main settings, and the backdrop and logo that those name. */
    char passed_over[3][PATH_MAX];
    struct import_options options;
};

/* root may be NULL. */
struct import_request import_request_make(enum import_kind kind, const char *subject,
                                          const char *root, struct import_options options);

/* Whether its subject is a path, and what messages call it. */
bool import_request_names_path(const struct import_request *request);
const char *import_request_title(const struct import_request *request);

enum flat_kind import_request_result(const struct import_request *request);
uint64_t import_request_hash(const struct import_request *request);

/* The helper's command line: --NAME=VALUE... -- KIND SUBJECT. cache is where the result is to be
 * kept, or empty. The caller frees the list, which ends in NULL, with one free(). */
char **import_request_write(const struct import_request *request, const char *program,
                            const char *cache);

/* The way back. *cache points into argv. */
bool import_request_read(int argc, char **argv, struct import_request *request, const char **cache);
