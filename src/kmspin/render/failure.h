/* Which part of a frame the GPU could not draw. The caller can then go on without that part,
 * whereas restarting the GPU would only fail in the same way. */
#pragma once

#include "base/error.h"

struct draw_failure {
    const void *part;   /* the picture or model, or NULL */
    bool is_shader;     /* the driver has refused a shader; the other layers are drawn */
    struct error error; /* its code is ENOMEM if the GPU ran out of memory */
};

/* Blames any GL error since the last check on a part. Returns whether there was none. */
bool draw_check_gl(const void *part, struct draw_failure *failure);

/* Blames the error that programs_use() has left in failure. Returns false. */
bool draw_blame_shader(const void *part, struct draw_failure *failure);
