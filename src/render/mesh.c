#include "render/mesh.h"

#include <stdlib.h>

#include "base/file.h"

struct mesh {
    uint64_t model_id; /* 0 once forgotten */
    GLuint buffers[2]; /* vertices, indices */
    size_t sent[2];
    uint32_t *order; /* of the parts, as last drawn */
};

static const GLenum targets[2] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER};

static void bind_buffers(const GLuint buffers[2]) {
    for (int i = 0; i < 2; i++)
        glBindBuffer(targets[i], buffers[i]);
}

static struct mesh *find_or_add(struct meshes *meshes, const struct model *model) {
    for (int i = 0; i < meshes->count; i++)
        if (meshes->all[i].model_id == model->id)
            return &meshes->all[i];
    meshes->all = alloc_resized(meshes->all, (size_t)meshes->count + 1, sizeof *meshes->all);
    struct mesh *mesh = &meshes->all[meshes->count++];
    *mesh = (struct mesh){.model_id = model->id,
                          .order = alloc_zeroed(model->header.part_count, sizeof *mesh->order)};
    for (uint32_t i = 0; i < model->header.part_count; i++)
        mesh->order[i] = i;
    glGenBuffers(2, mesh->buffers);
    return mesh;
}

bool meshes_load(struct meshes *meshes, const struct model *model, size_t max_bytes) {
    struct mesh *mesh = find_or_add(meshes, model);
    const char *data[2] = {(const char *)model->vertices, (const char *)model->indices};
    size_t sizes[2] = {model->header.vertex_count * sizeof *model->vertices,
                       model->header.index_count * sizeof *model->indices};
    bool was_whole = true;
    for (int i = 0; i < 2; i++) {
        size_t step = MIN_OF(sizes[i] - mesh->sent[i], max_bytes);
        if (step == 0)
            continue;
        glBindBuffer(targets[i], mesh->buffers[i]);
        if (mesh->sent[i] == 0)
            glBufferData(targets[i], (GLsizeiptr)sizes[i], NULL, GL_STATIC_DRAW);
        glBufferSubData(targets[i], (GLintptr)mesh->sent[i], (GLsizeiptr)step,
                        data[i] + mesh->sent[i]);
        glBindBuffer(targets[i], 0);
        file_release_pages(data[i] + mesh->sent[i], step);
        mesh->sent[i] += step;
        was_whole = false;
    }
    return was_whole;
}

void meshes_forget(struct meshes *meshes, uint64_t model_id) {
    for (int i = 0; i < meshes->count; i++)
        if (meshes->all[i].model_id == model_id)
            meshes->all[i].model_id = 0;
}

void meshes_sweep(struct meshes *meshes) {
    for (int i = meshes->count - 1; i >= 0; i--) {
        struct mesh gone = meshes->all[i];
        if (gone.model_id)
            continue;
        meshes->all[i] = meshes->all[--meshes->count];
        glDeleteBuffers(2, gone.buffers);
        free(gone.order); /* NOLINT(clang-analyzer-unix.Malloc): each mesh has its own */
    }
}

void meshes_abandon(struct meshes *meshes) {
    for (int i = 0; i < meshes->count; i++)
        free(meshes->all[i].order);
    free(meshes->all);
    *meshes = (struct meshes){0};
}

static float nearness(const struct model_part *part, const float eye[4]) {
    return part->centre[0] * eye[0] + part->centre[1] * eye[1] + part->centre[2] * eye[2];
}

/* Parts that blend go from far to near. The order barely changes between frames, so an insertion
 * sort has next to nothing to do. */
static void sort_blended(const struct model *model, uint32_t *order, const float eye[4]) {
    for (uint32_t i = 1; i < model->header.part_count; i++) {
        for (uint32_t j = i; j > 0; j--) {
            const struct model_part *before = &model->parts[order[j - 1]];
            if (before->material.alpha_mode != ALPHA_BLEND ||
                nearness(before, eye) <= nearness(&model->parts[order[j]], eye))
                break;
            uint32_t moved = order[j];
            order[j] = order[j - 1];
            order[j - 1] = moved;
        }
    }
}

static void use_texture(struct textures *textures, const struct model *model,
                        const struct model_material *material) {
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    textures_load(textures, &model->textures[material->texture], PICTURE_SIDE_MAX_PX, SIZE_MAX);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[material->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[material->wrap[1]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    material->is_pixelated ? GL_NEAREST : GL_LINEAR);
}

static bool use_material(struct programs *programs, const struct object_draw *object,
                         const struct model_material *material, struct error *err) {
    const struct look *look = &object->look;
    bool phong = look->shading == SHADING_PHONG, blends = material->alpha_mode == ALPHA_BLEND;
    unsigned options = (material->texture >= 0 ? OPTION_TEXTURED : 0) |
                       (material->is_unlit ? OPTION_UNLIT
                        : phong            ? OPTION_PHONG
                                           : 0) |
                       (material->alpha_mode == ALPHA_MASK ? OPTION_MASKED : 0) |
                       (blends ? OPTION_BLENDED : 0);
    const struct program *program = programs_use(programs, PROGRAM_MODEL, options, err);
    if (!program)
        return false;

    /* Phong's angle is twice Blinn's, so it needs a quarter of the exponent for the same spot. */
    bool is_own = material->shininess > 0 && !look->is_highlight_given;
    float specular = is_own ? material->specular : (float)look->specular;
    float shininess = is_own ? material->shininess / (phong ? 4.0F : 1.0F) : (float)look->shininess;
    static const struct rgb white = {1, 1, 1};
    struct rgb light = material->is_unlit ? white : look->light_color, color = look->color;
    struct rgb shine = phong ? white : light;
    const GLint *at = program->uniforms;
    program_place(program, &object->model_placement);
    glUniform4fv(at[UNIFORM_BASE_COLOR], 1, material->color);
    glUniform3f(at[UNIFORM_TINT], light.r * color.r, light.g * color.g, light.b * color.b);
    glUniform3f(at[UNIFORM_SPECULAR], shine.r * specular, shine.g * specular, shine.b * specular);
    glUniform1f(at[UNIFORM_AMBIENT], (float)look->ambient);
    glUniform1f(at[UNIFORM_DIFFUSE], (float)look->diffuse);
    glUniform1f(at[UNIFORM_SHININESS], shininess);
    glUniform1f(at[UNIFORM_CUTOFF], material->alpha_cutoff);

    (material->shows_back ? glDisable : glEnable)(GL_CULL_FACE);
    (blends ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blends);
    return true;
}

static const void *in_buffer(size_t offset) {
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): GL's way to give one */
}

static void draw_part(const struct model_part *part) {
    const GLsizei size = sizeof(struct model_vertex);
#define FIELD(name)                                                                                \
    in_buffer(part->first_vertex *(size_t)size + offsetof(struct model_vertex, name))
    glVertexAttribPointer(ATTRIBUTE_CORNER, 3, GL_SHORT, GL_FALSE, size, FIELD(position));
    glVertexAttribPointer(ATTRIBUTE_NORMAL, 3, GL_BYTE, GL_FALSE, size, FIELD(normal));
    glVertexAttribPointer(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, size, FIELD(color));
    glVertexAttribPointer(ATTRIBUTE_TEXEL, 2, GL_FLOAT, GL_FALSE, size, FIELD(texel));

    /* Glass that shows both sides needs the far one drawn first. */
    bool twice = part->material.alpha_mode == ALPHA_BLEND && part->material.shows_back;
    if (twice)
        glEnable(GL_CULL_FACE);
    for (int pass = twice; pass >= 0; pass--) {
        glCullFace(pass ? GL_FRONT : GL_BACK);
        glDrawElements(GL_TRIANGLES, (GLsizei)part->index_count, GL_UNSIGNED_SHORT,
                       in_buffer(part->first_index * sizeof(uint16_t)));
    }
}

bool mesh_draw(struct meshes *meshes, struct programs *programs, struct textures *textures,
               const struct object_draw *object, struct draw_failure *failure) {
    const struct model *model = object->model;
    meshes_load(meshes, model, SIZE_MAX);
    struct mesh *mesh = find_or_add(meshes, model);
    sort_blended(model, mesh->order, object->model_placement.eye);

    bind_buffers(mesh->buffers);
    program_enable_attributes(1 << ATTRIBUTE_CORNER | 1 << ATTRIBUTE_NORMAL | 1 << ATTRIBUTE_COLOR |
                              1 << ATTRIBUTE_TEXEL);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->header.part_count; i++) {
        const struct model_part *part = &model->parts[mesh->order[i]];
        if (part->material.texture >= 0)
            use_texture(textures, model, &part->material);
        if ((ok = use_material(programs, object, &part->material, &failure->error)))
            draw_part(part);
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    bind_buffers((GLuint[2]){0});
    return draw_check_gl(model, failure) && (ok || draw_blame_shader(model, failure));
}
