/* What to ask of kmspin-import. Equal requests share one result. */
#pragma once

#include <limits.h>

#include "base/look.h"
#include "flat/file.h"

#define IMPORT_OPTIONS_MAX 4

enum import_kind {
    IMPORT_FACE,
    IMPORT_TEXT,
    IMPORT_CATALOG,
    IMPORT_MODEL,
};

struct import_request {
    enum import_kind kind;
    char subject[PATH_MAX]; /* a path as the user gave it, or the text */
    char root[PATH_MAX];    /* a model may read no file outside this folder */
    char options[IMPORT_OPTIONS_MAX][24];
};

/* How much of a model a GPU can draw at its screen's rate, and hold. */
struct model_budget {
    int triangles, texture_side_px, texture_mb;
};

/* detail_px is how large the face will be on screen. */
struct import_request import_request_face(const char *path, enum fit fit, int detail_px);

/* Sized and wrapped for a screen, as the viewer sees it. */
struct import_request import_request_text(const char *text, bool is_notice, int width_px,
                                          int height_px);

struct import_request import_request_catalog(const char *folder);

/* With root NULL, that is the model's own folder. */
struct import_request import_request_model(const char *path, const char *root, enum up_axis up,
                                           struct model_budget budget);

/* By the GL renderer's name. */
struct model_budget model_budget_for(const char *renderer, bool is_software);

const char *import_request_command(const struct import_request *request);
enum flat_kind import_request_result(const struct import_request *request);
uint64_t import_request_key(const struct import_request *request);
