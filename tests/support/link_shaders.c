/* usage: link_shaders VERTEX FRAGMENT
 * Links two shader files, and prints what the driver's compiler says about them. It
 * runs on Mesa's drm-shim, which lets a board's real compiler work with no board. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <stdio.h>
#include <unistd.h>

static void on_message(GLenum, GLenum, GLuint, GLenum, GLsizei length, const GLchar *text,
                       const void *) {
    printf("%.*s\n", length, text);
}

static void attach(GLuint program, GLenum stage, const char *path) {
    static char source[65536];
    FILE *file = fopen(path, "r");
    GLint length = (GLint)fread(source, 1, sizeof source, file);
    fclose(file);
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const char *[]){source}, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main(int argc, char **argv) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (argc != 3 || !eglInitialize(display, NULL, NULL))
        return 2;
    EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_CONTEXT_OPENGL_DEBUG, 1, EGL_NONE};
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, attributes));
    printf("renderer: %s\n", glGetString(GL_RENDERER));
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR);
    ((PFNGLDEBUGMESSAGECONTROLKHRPROC)eglGetProcAddress("glDebugMessageControlKHR"))(
        GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    ((PFNGLDEBUGMESSAGECALLBACKKHRPROC)eglGetProcAddress("glDebugMessageCallbackKHR"))(on_message,
                                                                                       NULL);
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, argv[1]);
    attach(program, GL_FRAGMENT_SHADER, argv[2]);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    fflush(stdout);
    _exit(linked ? 0 : 1); /* lima's shim hangs in an orderly shutdown */
}
