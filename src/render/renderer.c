#include "render/renderer.h"

#include <errno.h>
#include <stdlib.h>

#include "render/cube.h"

struct renderer {
    struct programs programs;
    struct textures textures;
};

struct renderer *renderer_create(void) {
    return alloc_zeroed(1, sizeof(struct renderer));
}

void renderer_destroy(struct renderer *renderer) {
    if (!renderer)
        return;
    textures_abandon(&renderer->textures);
    free(renderer);
}

static bool check_gl(struct error *err) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return error_system(err, ENOMEM, "the GPU cannot hold the scene");
    return code == GL_NO_ERROR || error_set(err, "the GL driver reports error 0x%04x", code);
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *list, struct error *err) {
    textures_sweep(&renderer->textures);

    /* Dithering helps a 16-bit panel, and would only add noise anywhere else. */
    GLint red_bits = 8;
    glGetIntegerv(GL_RED_BITS, &red_bits);
    (red_bits < 8 ? glEnable : glDisable)(GL_DITHER);

    /* A full clear tells a tiled GPU not to read the old frame back from memory. */
    struct rgb background = list->look.background;
    glClearColor(background.r, background.g, background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(list->left_px, list->bottom_px, MAX_OF(list->width_px, 0),
               MAX_OF(list->height_px, 0));
    return cube_draw(&renderer->programs, &renderer->textures, list, err) && check_gl(err);
}

void renderer_forget(struct renderer *renderer, const struct picture *picture) {
    textures_forget(&renderer->textures, picture->id);
}
