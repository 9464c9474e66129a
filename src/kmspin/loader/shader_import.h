/* Imports a shader. That needs kmspin-import only for a zip. A shader is first tried in a process
 * of its own, so that a mistake, a crash or a hang never reaches the screen. */
#pragma once

#include "flat/asset.h"
#include "helper/helper_job.h"

/* For a request that import_request_is_for_shader(). It blocks, and returns NULL on failure. */
struct asset *shader_import(const struct helper_job *job, struct error *err);
