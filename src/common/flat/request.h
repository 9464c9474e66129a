/* What kmspin asks kmspin-import to make. Equal requests share one result. */
#pragma once

#include <limits.h>

#include "base/look.h"
#include "flat/file.h"

enum import_kind {
    IMPORT_FACE,
    IMPORT_SHAPED_FACE, /* a face that takes its picture's shape, and may fill the screen */
    IMPORT_BACKDROP,
    IMPORT_LOGO,
    IMPORT_QR,
    IMPORT_ARROW, /* the subject is "<" or ">" */
    IMPORT_CAPTION,
    IMPORT_NOTICE,
    IMPORT_WARNING, /* a notice in red */
    IMPORT_CATALOG,
    IMPORT_FILE_CATALOG, /* the catalog of one picture or model that is shown alone */
    IMPORT_MODEL,
    IMPORT_ENVIRONMENT, /* an empty subject asks for the built-in studio */
    IMPORT_LIGHTING,    /* the shader that material.shader names */
    IMPORT_SHADER_TEXT, /* gets a shader out of a zip */
};

/* What lies under a caption's letters. */
enum plate {
    PLATE_NONE,
    PLATE_ONE,  /* a dark plate for light ink, and a light plate for dark ink */
    PLATE_BOTH, /* the caption is set twice: in light ink and, below that, in dark ink */
};

#define THOUSANDTHS 1000

/* The options are ints and strings, as they travel on the helper's command line. */

struct face_options {
    int width_px, height_px; /* the largest size of the texture */
    int fit;                 /* enum fit */
    int aspect;              /* the face's width over its height, in ASPECT_ONEs */
    int has_plain_bars;      /* see struct look */
    int is_still; /* a clip then gives a typical frame, which is a picture like any other */
};

struct shaped_face_options {
    int layout; /* enum picture_layout */
    int fit;    /* enum fit */
    struct {
        int width_px, height_px;
    } spaces[PLACING_COUNT]; /* what the picture may fill with each placing */
    int side_max_px;         /* of a texture on this GPU */
    /* "LEFT TOP WIDTH HEIGHT " in pixels, for each overlay that PLACING_FULL puts over the screen
     */
    const char *overlays;
};

/* For the backdrop, the logo, the QR code and the arrows. */
struct box_options {
    int width_px, height_px; /* the largest size of the result */
    int background;          /* 0xRRGGBB, which shows through a transparent backdrop */
};

/* For a caption or the notice. */
struct text_options {
    int width_px, height_px; /* the largest size of the result */
    int type_px;
    int ink;          /* 0xRRGGBB */
    int place;        /* enum text_place */
    int plate;        /* enum plate */
    const char *font; /* a path if it has a slash, and otherwise a family */
    const char *link; /* shown as a QR code beside the notice */
};

/* Files that the catalog leaves out, because the main settings already use them. */
struct catalog_options {
    const char *main_settings, *main_backdrop, *main_logo, *main_shader;
};

struct model_options {
    int texture_side_px, texture_mb, triangles; /* the GPU's budget */
    int deformed_vertices;                      /* the most vertices that are animated on the CPU */
    int up;                                     /* enum up_axis */
    int is_for_phong;      /* it will be lit by Phong or Blinn-Phong, so it needs no PBR maps */
    const char *animation; /* "off" or an animation's name; anything else picks the first */
};

struct environment_options {
    int color;                   /* of the light, as 0xRRGGBB */
    int exposure;                /* in THOUSANDTHS */
    int eye_bearing, eye_height; /* in THOUSANDTHS of a degree */
};

/* A request borrows its strings. Whoever fills one in may leave a string NULL, which means empty.
 * In a request from import_request_copy() or import_request_read(), no string is NULL. */
struct import_request {
    enum import_kind kind;
    const char *subject; /* a path as the user gave it, or the text to set */
    const char *root;    /* no file outside this folder is read; empty for no such limit */
    union {
        struct face_options face;
        struct shaped_face_options shaped;
        struct box_options box;
        struct text_options text;
        struct catalog_options catalog;
        struct model_options model;
        struct environment_options environment;
    };
};

/* Returns a copy that has its own strings. One free() releases all of it. */
struct import_request *import_request_copy(const struct import_request *request);

bool import_request_is_face(const struct import_request *request);

/* Whether kmspin makes the result by itself, with loader/shader_import.c. */
bool import_request_is_for_shader(const struct import_request *request);

/* Whether the subject is a path, as opposed to text. */
bool import_request_names_path(const struct import_request *request);

/* What a message calls the subject: its path, or words such as "the caption". */
const char *import_request_title(const struct import_request *request);

enum flat_kind import_request_result(const struct import_request *request);
uint64_t import_request_hash(const struct import_request *request);

/* Returns the helper's command line, "--NAME=VALUE... -- KIND SUBJECT", as a list that ends in
 * NULL. cache is the file in which the helper is to keep the result, or empty. A catalog is never
 * kept, and there the helper uses that file for what it finds out about clips. The
 * caller releases the list with one free(). */
char **import_request_write(const struct import_request *request, const char *program,
                            const char *cache);

/* Reads such a command line. The request's strings and *cache point into argv. */
bool import_request_read(int argc, char **argv, struct import_request *request, const char **cache);
