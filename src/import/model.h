/* A model file becomes a flat model: shown right, or refused with the reason. */
#pragma once

#include "base/look.h"
#include "import/result.h"

struct model_request {
    const char *path;
    const char *root; /* no file outside this folder is read */
    enum up_axis up;
    int max_triangles, texture_side_px, texture_mb;
};

bool import_model(struct result *result, const struct model_request *request, struct error *err);
