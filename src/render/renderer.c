#include "render/renderer.h"

#include <errno.h>
#include <stdlib.h>

#include "render/cube.h"
#include "render/mesh.h"

struct renderer {
    struct programs programs;
    struct textures textures;
    struct meshes meshes;
};

struct renderer *renderer_create(void) {
    return alloc_zeroed(1, sizeof(struct renderer));
}

void renderer_destroy(struct renderer *renderer) {
    if (!renderer)
        return;
    textures_abandon(&renderer->textures);
    meshes_abandon(&renderer->meshes);
    free(renderer);
}

static bool check_gl(struct error *err) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return error_system(err, ENOMEM, "the GPU cannot hold the scene");
    return code == GL_NO_ERROR || error_set(err, "the GL driver reports error 0x%04x", code);
}

static bool draw_overlay(struct renderer *renderer, const struct overlay_draw *draw,
                         struct error *err) {
    if (!programs_use(&renderer->programs, PROGRAM_OVERLAY, 0, err))
        return false;
    const struct picture *picture = draw->overlay.picture;
    textures_load(&renderer->textures, picture, PICTURE_SIDE_MAX_PX, SIZE_MAX);
    float right = (float)draw->overlay.width_px / (float)picture->width_px;
    float bottom = (float)draw->overlay.height_px / (float)picture->height_px;
    const float texels[] = {0, 0, 0, bottom, right, 0, right, bottom};
    program_enable_attributes(1 << ATTRIBUTE_CORNER | 1 << ATTRIBUTE_TEXEL);
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0, draw->corners);
    glVertexAttribPointer(ATTRIBUTE_TEXEL, 2, GL_FLOAT, GL_FALSE, 0, texels);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
    return true;
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *list, struct error *err) {
    textures_sweep(&renderer->textures);
    meshes_sweep(&renderer->meshes);

    /* Dithering helps a 16-bit panel, and would only add noise anywhere else. */
    GLint red_bits = 8;
    glGetIntegerv(GL_RED_BITS, &red_bits);
    (red_bits < 8 ? glEnable : glDisable)(GL_DITHER);

    /* A full clear tells a tiled GPU not to read the old frame back from memory. */
    glClearColor(list->background.r, list->background.g, list->background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glViewport(list->left_px, list->bottom_px, list->width_px, list->height_px);

    bool ok = true;
    for (int i = 0; ok && i < list->object_count; i++) {
        const struct object_draw *object = &list->objects[i];
        ok = object->model ? mesh_draw(&renderer->meshes, &renderer->programs, &renderer->textures,
                                       object, err)
                           : cube_draw(&renderer->programs, &renderer->textures, object,
                                       list->background, err);
    }
    for (int i = 0; ok && i < list->overlay_count; i++)
        ok = draw_overlay(renderer, &list->overlays[i], err);
    return ok && check_gl(err);
}

bool renderer_warm_picture(struct renderer *renderer, const struct picture *picture, int detail_px,
                           size_t max_bytes) {
    textures_sweep(&renderer->textures);
    return textures_load(&renderer->textures, picture, detail_px, max_bytes);
}

bool renderer_warm_model(struct renderer *renderer, const struct model *model, size_t max_bytes) {
    meshes_sweep(&renderer->meshes);
    if (!meshes_load(&renderer->meshes, model, max_bytes))
        return false;
    for (uint32_t i = 0; i < model->header.texture_count; i++)
        if (!renderer_warm_picture(renderer, &model->textures[i], PICTURE_SIDE_MAX_PX, max_bytes))
            return false;
    return true;
}

void renderer_forget_picture(struct renderer *renderer, const struct picture *picture) {
    textures_forget(&renderer->textures, picture->id);
}

void renderer_forget_model(struct renderer *renderer, const struct model *model) {
    meshes_forget(&renderer->meshes, model->id);
    for (uint32_t i = 0; i < model->header.texture_count; i++)
        textures_forget(&renderer->textures, model->textures[i].id);
}
