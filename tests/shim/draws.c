/* Stands between the renderer and the GL driver. It prints what the driver has to say, and
 *
 *     program NAME                  before each link and draw, which is when shaders are compiled
 *     link                          before each link
 *     draw VERTICES FRAGMENTS       after each draw
 *     texels BYTES                  for each upload of RGBA pixels
 */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <stdio.h>

#include "shim/counts.h"

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define LOOK_UP(type, name) ((type)eglGetProcAddress(name))
#define SAMPLES_PASSED 0x8914

static bool counts_fragments;
static GLuint query;

void draws_count_fragments(void) {
    counts_fragments = true;
}

/* Only desktop GL counts fragments. It takes the same shaders and calls. */
EGLBoolean eglBindAPI(EGLenum api) {
    return REAL(eglBindAPI)(counts_fragments ? EGL_OPENGL_API : api);
}

static void on_message(GLenum, GLenum type, GLuint, GLenum, GLsizei length, const GLchar *text,
                       const void *) {
    printf("%s%.*s\n", type == GL_DEBUG_TYPE_OTHER_KHR ? "" : "warning: ", length, text);
}

void draws_start(void) {
    if (counts_fragments) {
        LOOK_UP(PFNGLGENQUERIESEXTPROC, "glGenQueries")(1, &query);
        return;
    }
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR);
    glEnable(GL_DEBUG_OUTPUT_KHR);
    LOOK_UP(PFNGLDEBUGMESSAGECONTROLKHRPROC, "glDebugMessageControlKHR")
    (GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    LOOK_UP(PFNGLDEBUGMESSAGECALLBACKKHRPROC, "glDebugMessageCallbackKHR")(on_message, NULL);
}

void glLinkProgram(GLuint program) {
    printf("program %u\nlink\n", program);
    REAL(glLinkProgram)(program);
}

static void count_texels(GLsizei width, GLsizei height, GLenum format, const void *pixels) {
    if (pixels && format == GL_RGBA)
        printf("texels %d\n", 4 * width * height);
}

void glTexImage2D(GLenum target, GLint level, GLint kept_as, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels) {
    count_texels(width, height, format, pixels);
    REAL(glTexImage2D)(target, level, kept_as, width, height, border, format, type, pixels);
}

void glTexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                     GLenum format, GLenum type, const void *pixels) {
    count_texels(width, height, format, pixels);
    REAL(glTexSubImage2D)(target, level, x, y, width, height, format, type, pixels);
}

static void begin_draw(void) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    printf("program %d\n", program);
    if (counts_fragments)
        LOOK_UP(PFNGLBEGINQUERYEXTPROC, "glBeginQuery")(SAMPLES_PASSED, query);
}

static void end_draw(GLsizei vertices) {
    GLuint fragments = 0;
    if (counts_fragments) {
        LOOK_UP(PFNGLENDQUERYEXTPROC, "glEndQuery")(SAMPLES_PASSED);
        LOOK_UP(PFNGLGETQUERYOBJECTUIVEXTPROC, "glGetQueryObjectuiv")
        (query, GL_QUERY_RESULT_EXT, &fragments);
    }
    printf("draw %d %u\n", vertices, fragments);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    begin_draw();
    REAL(glDrawArrays)(mode, first, count);
    end_draw(count);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    begin_draw();
    REAL(glDrawElements)(mode, count, type, indices);
    end_draw(count);
}
