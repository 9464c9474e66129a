/* What kmspin asks of kmspin-import. Equal requests share one result. */
#pragma once

#include <limits.h>

#include "base/look.h"
#include "flat/file.h"

enum import_kind {
    IMPORT_FACE,
    IMPORT_TEXT,
    IMPORT_CATALOG,
    IMPORT_MODEL,
};

/* Those that a kind does not use are 0. */
struct import_options {
    int fit;     /* a face's enum fit */
    int side_px; /* the most, for a face or a model's texture */
    int is_notice, screen_width_px, screen_height_px; /* of text, as the viewer sees it */
    int up, triangles, texture_mb;                    /* a model's enum up_axis, and its budget */
};

struct import_request {
    enum import_kind kind;
    char subject[PATH_MAX];       /* a path as the user gave it, or the text */
    char root[PATH_MAX];          /* no file outside this folder is read; empty for no such rule */
    char main_settings[PATH_MAX]; /* a catalog passes over this file */
    struct import_options options;
};

/* root may be NULL. */
struct import_request import_request_make(enum import_kind kind, const char *subject,
                                          const char *root, struct import_options options);

/* What messages call its subject. */
const char *import_request_title(const struct import_request *request);

enum flat_kind import_request_result(const struct import_request *request);
uint64_t import_request_hash(const struct import_request *request);

/* The helper's command line: --NAME=VALUE... -- KIND SUBJECT. cache is where the result is to be
 * kept, or empty. The caller frees the list, which ends in NULL, with one free(). */
char **import_request_write(const struct import_request *request, const char *program,
                            const char *cache);

/* The way back. *cache points into argv. */
bool import_request_read(int argc, char **argv, struct import_request *request, const char **cache);
