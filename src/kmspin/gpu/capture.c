/* Drawing into memory, for PNG files and the self-test. */
#include <stdlib.h>
#include <string.h>

#include "gpu/context.h"

static void flip_rows(struct image *image) {
    size_t pitch = (size_t)image->width_px * 4;
    uint8_t *spare = alloc_zeroed(pitch, 1);
    for (int y = 0; y < image->height_px / 2; y++) {
        uint8_t *upper = image->pixels + pitch * (size_t)y;
        uint8_t *lower = image->pixels + pitch * (size_t)(image->height_px - 1 - y);
        memcpy(spare, upper, pitch);
        memcpy(upper, lower, pitch);
        memcpy(lower, spare, pitch);
    }
    free(spare);
}

static GLuint attach_renderbuffer(GLenum place, GLenum format, int width_px, int height_px) {
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width_px, height_px);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, name);
    return name;
}

static GLuint attach_texture(int width_px, int height_px) {
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width_px, height_px, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 0);
    return name;
}

bool gpu_capture(struct gpu *gpu, struct image *image, bool with_depth, gpu_draw_fn *draw,
                 void *context, struct error *err) {
    if (eglGetCurrentContext() != gpu->context &&
        !context_make_current(gpu, gpu->idle_surface, err))
        return false;
    int width = image->width_px, height = image->height_px;
    GLint limit_px = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit_px);
    if (width > limit_px || height > limit_px)
        return error_set(err, "%dx%d is more than this GPU draws; keep each side within %d", width,
                         height, limit_px);

    GLuint framebuffer, renderbuffer = 0, texture = 0, depth = 0;
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    /* Plain GLES 2.0 has no renderbuffer with 8 bits a channel. */
    if (text_has_word(extensions, "GL_OES_rgb8_rgba8"))
        renderbuffer = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES, width, height);
    else
        texture = attach_texture(width, height);
    if (with_depth)
        depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT,
                                    text_has_word(extensions, "GL_OES_depth24")
                                        ? GL_DEPTH_COMPONENT24_OES
                                        : GL_DEPTH_COMPONENT16,
                                    width, height);

    bool ok =
        glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE
            ? draw(context, err)
            : error_set(err, "the GPU has too little memory for a %dx%d picture", width, height);
    if (ok) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
        flip_rows(image);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, (GLuint[]){renderbuffer, depth});
    glDeleteTextures(1, &texture);
    /* Also clears the error, which must not fail the next frame on screen. */
    GLenum code = glGetError();
    return ok && (code == GL_NO_ERROR ||
                  error_set(err, "cannot read the picture back (GL error 0x%04x)", code));
}
