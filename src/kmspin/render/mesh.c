#include "render/mesh.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "render/deform.h"
#include "render/material.h"
#include "render/vertex_layout.h"

struct mesh {
    uint64_t model_id; /* 0 once forgotten */
    GLuint buffers[2]; /* vertices, indices */
    struct vertex_layout layout;
    size_t sent[2];           /* vertices, indices */
    uint32_t *order;          /* the order in which the parts were last drawn */
    uint32_t rehearsed_count; /* of the parts */

    struct animation_state state;
    struct deformer deformer;
    GLuint deformed_buffer;
    float posed_s; /* the time in the animation for which state was computed */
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
                          .layout = vertex_layout_of(model),
                          .order = alloc_zeroed(model->header.part_count, sizeof *mesh->order)};
    for (uint32_t i = 0; i < model->header.part_count; i++)
        mesh->order[i] = i;
    glGenBuffers(2, mesh->buffers);
    if (model->animation.header.node_count > 0) {
        mesh->state = animation_state_create(&model->animation);
        mesh->deformer = deformer_create(model);
        mesh->posed_s = -1;
        glGenBuffers(1, &mesh->deformed_buffer);
    }
    return mesh;
}

static void send_vertices(const struct mesh *mesh, const struct model_vertex *first, size_t count) {
    size_t stride = mesh->layout.stride, sent = mesh->sent[0];
    uint8_t packed[65536];
    for (size_t done = 0, step; done < count; done += step) {
        step = MIN_OF(count - done, sizeof packed / stride);
        vertex_layout_pack(&mesh->layout, first + done, step, packed);
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)((sent + done) * stride),
                        (GLsizeiptr)(step * stride), packed);
    }
    file_release_pages(first, count * sizeof *first);
}

static void send_indices(const struct mesh *mesh, const uint16_t *first, size_t count) {
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)(mesh->sent[1] * sizeof *first),
                    (GLsizeiptr)(count * sizeof *first), first);
    file_release_pages(first, count * sizeof *first);
}

bool meshes_load(struct meshes *meshes, const struct model *model, size_t max_bytes) {
    struct mesh *mesh = find_or_add(meshes, model);
    const size_t counts[2] = {model->header.vertex_count, model->header.index_count};
    const size_t sizes[2] = {mesh->layout.stride, sizeof *model->indices};
    bool was_whole = true;
    for (int i = 0; i < 2; i++) {
        size_t step = MIN_OF(counts[i] - mesh->sent[i], max_bytes / sizes[i]);
        if (step == 0)
            continue;
        glBindBuffer(targets[i], mesh->buffers[i]);
        if (mesh->sent[i] == 0) /* not GL_STATIC_DRAW, which promises that it is filled at once */
            glBufferData(targets[i], (GLsizeiptr)(counts[i] * sizes[i]), NULL, GL_DYNAMIC_DRAW);
        if (i == 0)
            send_vertices(mesh, model->vertices + mesh->sent[i], step);
        else
            send_indices(mesh, model->indices + mesh->sent[i], step);
        glBindBuffer(targets[i], 0);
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

static void free_memory(struct mesh *mesh) {
    free(mesh->order); /* NOLINT(clang-analyzer-unix.Malloc): each mesh has its own */
    animation_state_clear(&mesh->state);
    deformer_clear(&mesh->deformer);
}

void meshes_sweep(struct meshes *meshes) {
    for (int i = meshes->count - 1; i >= 0; i--) {
        struct mesh gone = meshes->all[i];
        if (gone.model_id)
            continue;
        meshes->all[i] = meshes->all[--meshes->count];
        glDeleteBuffers(2, gone.buffers);
        glDeleteBuffers(1, &gone.deformed_buffer);
        free_memory(&gone);
    }
}

void meshes_abandon(struct meshes *meshes) {
    for (int i = 0; i < meshes->count; i++)
        free_memory(&meshes->all[i]);
    free(meshes->all);
    *meshes = (struct meshes){0};
}

size_t mesh_gpu_bytes(const struct model *model) {
    size_t bytes = model->header.vertex_count * vertex_layout_of(model).stride +
                   model->header.index_count * sizeof *model->indices +
                   model->animation.header.vertex_count * sizeof(struct deformed_vertex);
    for (uint32_t i = 0; i < model->header.texture_count; i++) {
        const struct picture *picture = &model->textures[i];
        bytes += picture_levels_bytes(picture->width_px, picture->height_px, picture->level_count);
    }
    return bytes;
}

static float nearness(const struct model_part *part, const float eye[4]) {
    return part->centre[0] * eye[0] + part->centre[1] * eye[1] + part->centre[2] * eye[2];
}

/* Sorts the see-through parts from far to near. The order barely changes between frames, so an
 * insertion sort has next to nothing to do. */
static void sort_blended(const struct model *model, uint32_t *order, const float eye[4]) {
    for (uint32_t i = 1; i < model->header.part_count; i++) {
        for (uint32_t j = i; j > 0; j--) {
            const struct model_part *before = &model->parts[order[j - 1]];
            if (!material_is_see_through(&before->material) ||
                nearness(before, eye) <= nearness(&model->parts[order[j]], eye))
                break;
            uint32_t moved = order[j];
            order[j] = order[j - 1];
            order[j - 1] = moved;
        }
    }
}

static void animate(struct mesh *mesh, const struct model *model, int64_t time_ns) {
    const struct animation_header *header = &model->animation.header;
    float time_s = (float)fmod((double)MAX_OF(time_ns, 0) / NS_PER_S, header->duration_s);
    if (time_s == mesh->posed_s)
        return;
    mesh->posed_s = time_s;
    animation_pose(&model->animation, time_s, &mesh->state);
    if (header->vertex_count == 0)
        return;
    deformer_run(&mesh->deformer, model, &mesh->state);
    /* Orphan the buffer, so that the GPU can go on reading the last frame's vertices. */
    glBindBuffer(GL_ARRAY_BUFFER, mesh->deformed_buffer);
    glBufferData(GL_ARRAY_BUFFER,
                 (GLsizeiptr)(header->vertex_count * sizeof(struct deformed_vertex)),
                 mesh->deformer.vertices, GL_STREAM_DRAW);
}

static const void *in_buffer(size_t offset) {
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): GL wants a pointer */
}

static void point_at(enum attribute attribute, int count, GLenum type, size_t stride, size_t at) {
    glVertexAttribPointer(attribute, count, type, attribute == ATTRIBUTE_COLOR, (GLsizei)stride,
                          in_buffer(at));
}

static void point_at_vertices(const struct mesh *mesh, const struct model_part *part) {
    const struct vertex_layout *layout = &mesh->layout;
    size_t stride = layout->stride, first = part->first_vertex * stride;
    point_at(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, stride, first + layout->color_at);
    point_at(ATTRIBUTE_TEXEL, MAX_OF(layout->texel_count, 2), GL_FLOAT, stride,
             first + layout->texels_at);
    if (part->motion != PART_DEFORMED) {
        point_at(ATTRIBUTE_CORNER, 3, GL_SHORT, stride, first);
        point_at(ATTRIBUTE_NORMAL, 3, GL_BYTE, stride,
                 first + offsetof(struct model_vertex, normal));
        point_at(ATTRIBUTE_TANGENT, 4, GL_BYTE, stride, first + layout->tangent_at);
        return;
    }
    stride = sizeof(struct deformed_vertex);
    first = part->mover * stride;
    glBindBuffer(GL_ARRAY_BUFFER, mesh->deformed_buffer);
    point_at(ATTRIBUTE_CORNER, 3, GL_FLOAT, stride,
             first + offsetof(struct deformed_vertex, position));
    point_at(ATTRIBUTE_NORMAL, 3, GL_BYTE, stride,
             first + offsetof(struct deformed_vertex, normal));
    point_at(ATTRIBUTE_TANGENT, 4, GL_BYTE, stride,
             first + offsetof(struct deformed_vertex, tangent));
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
}

static void enable_attributes(const struct vertex_layout *layout) {
    program_enable_attributes(1U << ATTRIBUTE_CORNER | 1U << ATTRIBUTE_NORMAL |
                              (layout->color_at ? 1U << ATTRIBUTE_COLOR : 0) |
                              (layout->texels_at ? 1U << ATTRIBUTE_TEXEL : 0) |
                              (layout->tangent_at ? 1U << ATTRIBUTE_TANGENT : 0));
    glVertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
}

static bool draw_part(const struct material_use *use, const struct model_part *part,
                      uint32_t index_count, struct error *err) {
    /* A see-through part needs the blending for itself, so it comes or goes halfway through a fade.
     */
    bool is_see_through = material_is_see_through(&part->material);
    if (is_see_through && use->layer->transparency > 0.5F)
        return true;
    /* A see-through part with two sides needs its far side drawn first. */
    bool twice = is_see_through && part->material.shows_back;
    if (part->material.shows_back && !twice)
        glDisable(GL_CULL_FACE);
    else
        glEnable(GL_CULL_FACE);
    for (int side = twice; side >= 0; side--) {
        glCullFace(side ? GL_FRONT : GL_BACK);
        for (int tints = part->material.transmission > 0; tints >= 0; tints--) {
            if (!material_use(use, tints ? PASS_TINT : PASS_SURFACE, err))
                return false;
            program_fade(is_see_through ? 0 : use->layer->transparency);
            glDrawElements(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_SHORT,
                           in_buffer(part->first_index * sizeof(uint16_t)));
        }
    }
    return true;
}

static struct material_use begin_part(struct mesh *mesh, struct material_use use,
                                      const struct model_part *part) {
    point_at_vertices(mesh, part);
    use.material = &part->material;
    use.joint = part->motion == PART_RIGID ? &mesh->state.joints[part->mover] : NULL;
    return use;
}

static bool draw_parts(struct mesh *mesh, struct material_use common, struct error *err) {
    const struct model *model = common.layer->model;
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->header.part_count; i++) {
        const struct model_part *part = &model->parts[mesh->order[i]];
        struct material_use use = begin_part(mesh, common, part);
        ok = draw_part(&use, part, part->index_count, err);
    }
    return ok;
}

static struct mesh *begin_mesh(struct meshes *meshes, const struct model_layer *layer) {
    const struct model *model = layer->model;
    meshes_load(meshes, model, SIZE_MAX);
    struct mesh *mesh = find_or_add(meshes, model);
    if (model->animation.header.node_count > 0)
        animate(mesh, model, layer->animation_ns);
    bind_buffers(mesh->buffers);
    enable_attributes(&mesh->layout);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    return mesh;
}

static void end_mesh(void) {
    glFrontFace(GL_CCW);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    bind_buffers((GLuint[2]){0});
}

bool mesh_rehearse(struct meshes *meshes, struct programs *programs, struct textures *textures,
                   const struct model_layer *layer) {
    struct mesh *mesh = begin_mesh(meshes, layer);
    uint32_t part_count = layer->model->header.part_count;
    for (int known = programs_count(programs);
         mesh->rehearsed_count < part_count && programs_count(programs) == known;) {
        const struct model_part *part = &layer->model->parts[mesh->rehearsed_count++];
        struct material_use use =
            begin_part(mesh, (struct material_use){programs, textures, .layer = layer}, part);
        draw_part(&use, part, MIN_OF(part->index_count, 3), &(struct error){0});
    }
    end_mesh();
    return mesh->rehearsed_count == part_count;
}

bool mesh_draw(struct meshes *meshes, struct programs *programs, struct textures *textures,
               const struct model_layer *layer, struct draw_failure *failure) {
    const struct model *model = layer->model;
    struct mesh *mesh = begin_mesh(meshes, layer);
    sort_blended(model, mesh->order, layer->placement.eye);
    struct material_use common = {programs, textures, .layer = layer};
    bool ok = true;
    if (layer->transparency > 0) { /* only the nearest surface may show, so find its depth first */
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        ok = draw_parts(mesh, common, &failure->error);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    ok = ok && draw_parts(mesh, common, &failure->error);
    end_mesh();
    return draw_check_gl(model, failure) && (ok || draw_blame_shader(model, failure));
}
