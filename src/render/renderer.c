#include "render/renderer.h"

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
    programs_abandon(&renderer->programs);
    textures_abandon(&renderer->textures);
    meshes_abandon(&renderer->meshes);
    free(renderer);
}

static bool draw_overlay(struct renderer *renderer, const struct overlay_draw *draw,
                         struct draw_failure *failure) {
    const struct picture *picture = draw->overlay.picture;
    if (!programs_use(&renderer->programs, PROGRAM_OVERLAY, 0, &failure->error))
        return draw_blame_shader(picture, failure);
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
    return draw_check_gl(picture, failure);
}

static bool draw_object(struct renderer *renderer, const struct object_draw *object,
                        struct rgb background, struct draw_failure *failure) {
    if (object->model)
        return mesh_draw(&renderer->meshes, &renderer->programs, &renderer->textures, object,
                         failure);
    return cube_draw(&renderer->programs, &renderer->textures, object, background, failure) &&
           draw_check_gl(NULL, failure);
}

/* After a refused shader the frame may be shown as it is, so the rest is drawn too. */
static bool is_worth_finishing(bool ok, const struct draw_failure *failure) {
    return ok || failure->is_shader;
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *list,
                   struct draw_failure *failure) {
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

    bool ok = draw_check_gl(NULL, failure);
    for (int i = 0; is_worth_finishing(ok, failure) && i < list->object_count; i++)
        ok &= draw_object(renderer, &list->objects[i], list->background, failure);
    for (int i = 0; is_worth_finishing(ok, failure) && i < list->overlay_count; i++)
        ok &= draw_overlay(renderer, &list->overlays[i], failure);
    return ok;
}

/* With no limit, everything is sent by the time that the loaders return, whatever they say. */
static bool goes_on(bool was_whole, struct upload *step) {
    return step->is_done = was_whole || step->max_bytes == SIZE_MAX;
}

bool renderer_upload_picture(struct renderer *renderer, const struct picture *picture,
                             int detail_px, struct upload *step) {
    textures_sweep(&renderer->textures);
    goes_on(textures_load(&renderer->textures, picture, detail_px, step->max_bytes), step);
    return draw_check_gl(picture, &step->failure);
}

bool renderer_upload_model(struct renderer *renderer, const struct model *model,
                           struct upload *step) {
    textures_sweep(&renderer->textures);
    meshes_sweep(&renderer->meshes);
    bool more = goes_on(meshes_load(&renderer->meshes, model, step->max_bytes), step);
    for (uint32_t i = 0; more && i < model->header.texture_count; i++)
        more = goes_on(textures_load(&renderer->textures, &model->textures[i], PICTURE_SIDE_MAX_PX,
                                     step->max_bytes),
                       step);
    return draw_check_gl(model, &step->failure);
}

void renderer_forget_picture(struct renderer *renderer, const struct picture *picture) {
    textures_forget(&renderer->textures, picture->id);
}

void renderer_forget_model(struct renderer *renderer, const struct model *model) {
    meshes_forget(&renderer->meshes, model->id);
    for (uint32_t i = 0; i < model->header.texture_count; i++)
        textures_forget(&renderer->textures, model->textures[i].id);
}
