#include "render/renderer.h"

#include <stdlib.h>

#include "render/cube.h"
#include "render/mesh.h"
#include "render/shader_picture.h"
#include "render/unlit.h"

#define STAGE_SIDE_PX 16

struct renderer {
    struct programs programs;
    struct textures textures;
    struct meshes meshes;
    struct shader_date date;
    struct environment stand_in; /* for a rehearsal, as the real environment may not have loaded */
};

struct renderer *renderer_create(void) {
    static const uint8_t black[4];
    struct renderer *renderer = alloc_zeroed(1, sizeof *renderer);
    renderer->stand_in.full = renderer->stand_in.lean =
        (struct picture){picture_new_id(), 1, 1, 1, .levels = black};
    return renderer;
}

void renderer_destroy(struct renderer *renderer) {
    if (!renderer)
        return;
    programs_abandon(&renderer->programs);
    textures_abandon(&renderer->textures);
    meshes_abandon(&renderer->meshes);
    free(renderer);
}

static bool draw_layer(struct renderer *renderer, const struct draw_list *list,
                       const struct layer *layer, struct draw_failure *failure) {
    struct programs *programs = &renderer->programs;
    struct textures *textures = &renderer->textures;
    switch (layer->kind) {
    case LAYER_BACKDROP:
        return backdrop_draw(programs, textures, &layer->backdrop, list->background, failure);
    case LAYER_SHADOW:
        return shadow_draw(programs, &layer->shadow, failure);
    case LAYER_CUBE:
        return cube_draw(programs, textures, &layer->cube, failure);
    case LAYER_MODEL:
        return mesh_draw(&renderer->meshes, programs, textures, &layer->model, failure);
    case LAYER_OVERLAY:
        return overlay_draw(programs, textures, &layer->overlay, failure);
    }
    return true;
}

static void begin_target(struct rgb background) {
    /* Dithering helps a 16-bit panel, and would only add noise anywhere else. */
    GLint red_bits = 8;
    glGetIntegerv(GL_RED_BITS, &red_bits);
    if (red_bits < 8)
        glEnable(GL_DITHER);
    else
        glDisable(GL_DITHER);

    /* A full clear tells a tiled GPU not to read the old frame back from memory. */
    glClearColor(background.r, background.g, background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *list,
                   struct draw_failure *failure) {
    textures_sweep(&renderer->textures);
    meshes_sweep(&renderer->meshes);
    programs_sweep(&renderer->programs);
    bool ok = shader_pictures_draw(&renderer->programs, &renderer->textures, list, renderer->date,
                                   failure);

    begin_target(list->background);
    glViewport(list->left_px, list->bottom_px, list->width_px, list->height_px);

    /* After a refused shader the frame may be shown as it is, so the other layers are drawn too. */
    ok = ok && draw_check_gl(NULL, failure);
    for (int i = 0; (ok || failure->is_shader) && i < list->layer_count; i++)
        ok &= draw_layer(renderer, list, &list->layers[i], failure);
    return ok;
}

/* textures_load() and meshes_load() return whether the GPU had everything before the call. With
 * no limit on the bytes, the GPU has everything after the call in any case. */
static bool note_progress(bool was_whole, struct upload *step) {
    step->is_done = was_whole || step->max_bytes == SIZE_MAX;
    return step->is_done;
}

static bool upload_picture(struct renderer *renderer, const struct picture *picture, int detail_px,
                           struct upload *step) {
    return note_progress(textures_load(&renderer->textures, picture, detail_px, step->max_bytes),
                         step);
}

/* A driver finishes compiling a shader only when it draws with it, and compiles it again for
 * another kind of target. So this draws on a tiny surface that is like the display's. */
static void rehearse(struct renderer *renderer, const struct model *model, struct upload *step) {
    struct error ignored; /* the first frame then compiles, and reports what goes wrong */
    struct surface_spec spec = {STAGE_SIDE_PX, STAGE_SIDE_PX, step->is_multisampled};
    struct gpu_surface *stage = gpu_surface_create(step->gpu, spec, NULL, 0, &ignored);
    if (stage && gpu_surface_begin(stage, &ignored)) {
        struct model_layer layer = {*step->look, model, .environment = &renderer->stand_in,
                                    .is_lean = look_is_lean(step->look, step->must_save)};
        begin_target((struct rgb){0});
        glViewport(0, 0, STAGE_SIDE_PX, STAGE_SIDE_PX);
        do
            step->is_done =
                mesh_rehearse(&renderer->meshes, &renderer->programs, &renderer->textures, &layer);
        while (!step->is_done && step->max_bytes == SIZE_MAX);
    }
    gpu_surface_destroy(stage);
}

static bool upload_model(struct renderer *renderer, const struct model *model,
                         struct upload *step) {
    bool goes_on = note_progress(meshes_load(&renderer->meshes, model, step->max_bytes), step);
    for (uint32_t i = 0; goes_on && i < model->header.texture_count; i++)
        goes_on = upload_picture(renderer, &model->textures[i], PICTURE_SIDE_MAX_PX, step);
    if (!draw_check_gl(model, &step->failure))
        return false;
    if (goes_on && step->look)
        rehearse(renderer, model, step);
    return draw_check_gl(model, &step->failure);
}

static bool upload_environment(struct renderer *renderer, const struct environment *environment,
                               struct upload *step) {
    if (step->look)
        upload_picture(renderer,
                       look_is_lean(step->look, step->must_save) ? &environment->lean
                                                                 : &environment->full,
                       PICTURE_SIDE_MAX_PX, step);
    return draw_check_gl(environment, &step->failure);
}

bool renderer_upload(struct renderer *renderer, const struct asset *asset, struct upload *step) {
    step->is_done = true;
    if (asset->file.kind == FLAT_CATALOG)
        return true;
    textures_sweep(&renderer->textures);
    meshes_sweep(&renderer->meshes);
    if (asset->file.kind == FLAT_PICTURE && asset->picture.shader)
        return asset->picture.traits.shader.is_lighting ||
               programs_use_owners(&renderer->programs, PROGRAM_MAIN_IMAGE, 0, &asset->picture,
                                   &step->failure.error);
    if (asset->file.kind == FLAT_PICTURE) {
        upload_picture(renderer, &asset->picture, step->detail_px, step);
        return draw_check_gl(&asset->picture, &step->failure);
    }
    if (asset->file.kind == FLAT_ENVIRONMENT)
        return upload_environment(renderer, &asset->environment, step);
    return asset->file.kind != FLAT_MODEL || upload_model(renderer, &asset->model, step);
}

void renderer_fix_date(struct renderer *renderer, int64_t minute) {
    renderer->date = (struct shader_date){true, minute};
}

void renderer_forget_picture(struct renderer *renderer, const struct picture *picture) {
    textures_forget(&renderer->textures, picture->id);
    programs_forget(&renderer->programs, picture->id);
}

void renderer_forget(struct renderer *renderer, const struct asset *asset) {
    struct textures *textures = &renderer->textures;
    if (asset->file.kind == FLAT_PICTURE) {
        renderer_forget_picture(renderer, &asset->picture);
    } else if (asset->file.kind == FLAT_ENVIRONMENT) {
        textures_forget(textures, asset->environment.full.id);
        textures_forget(textures, asset->environment.lean.id);
    } else if (asset->file.kind == FLAT_MODEL) {
        meshes_forget(&renderer->meshes, asset->model.id);
        for (uint32_t i = 0; i < asset->model.header.texture_count; i++)
            textures_forget(textures, asset->model.textures[i].id);
    }
}
