#include "render/failure.h"

#include <GLES2/gl2.h>
#include <errno.h>

bool draw_check_gl(const void *part, struct draw_failure *failure) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR)
        return true;
    failure->part = part;
    failure->is_shader = false;
    if (code == GL_OUT_OF_MEMORY)
        return error_system(&failure->error, ENOMEM, "the GPU cannot hold %s",
                            part ? "it" : "the scene");
    return error_set(&failure->error, "the GL driver reports error 0x%04x", code);
}

bool draw_blame_shader(const void *part, struct draw_failure *failure) {
    failure->part = part;
    failure->is_shader = true;
    return false;
}
