#include "render/renderer.h"

#include <stdlib.h>

#include "flat/environment.h"
#include "render/cube.h"
#include "render/mesh.h"
#include "render/unlit.h"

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

static bool draw_object(struct renderer *renderer, const struct object_draw *object,
                        struct draw_failure *failure) {
    if (object->model)
        return mesh_draw(&renderer->meshes, &renderer->programs, &renderer->textures, object,
                         failure);
    return cube_draw(&renderer->programs, &renderer->textures, object, failure) &&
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

    struct programs *programs = &renderer->programs;
    struct textures *textures = &renderer->textures;
    bool ok = draw_check_gl(NULL, failure) &&
              backdrop_draw(programs, textures, &list->backdrop, list->background, failure);
    for (int i = 0; is_worth_finishing(ok, failure) && i < list->object_count; i++)
        ok &= shadow_draw(programs, &list->objects[i].shadow, failure);
    for (int i = 0; is_worth_finishing(ok, failure) && i < list->object_count; i++)
        ok &= draw_object(renderer, &list->objects[i], failure);
    for (int i = 0; is_worth_finishing(ok, failure) && i < list->overlay_count; i++)
        ok &= overlay_draw(programs, textures, &list->overlays[i], failure);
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

void renderer_forget(struct renderer *renderer, const struct picture *picture,
                     const struct model *model, const struct environment *environment) {
    const struct picture *pictures[] = {picture, &environment->full, &environment->lean};
    for (int i = 0; i < COUNT_OF(pictures); i++)
        textures_forget(&renderer->textures, pictures[i]->id);
    meshes_forget(&renderer->meshes, model->id);
    for (uint32_t i = 0; i < model->header.texture_count; i++)
        textures_forget(&renderer->textures, model->textures[i].id);
}
