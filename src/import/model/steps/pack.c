/* Lays the model out as flat/model.h describes. */
#include <math.h>
#include <string.h>

#include "model/steps.h"
#include "model/steps/extent.h"
#include "model/steps/parts.h"
#include "model/steps/textures.h"

#define MOVING_PARTS_MAX 2048 /* each is a draw call */

/* The animation's arrays whose flat layout differs from the draft's. */
struct lists {
    GArray *joints, *influences, *morphs, *deltas;
};

static GArray *new_list(size_t element_size, guint count) {
    return g_array_set_size(g_array_new(FALSE, TRUE, (guint)element_size), count);
}

/* The draft groups the deltas by vertex. The renderer needs them grouped by morph target, so that
 * it can skip targets whose weight is zero. */
static void gather_deltas(const struct draft *draft, const GArray *deformed, struct lists *lists) {
    struct morph_target *targets = (struct morph_target *)(void *)lists->morphs->data;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t vertex = 0; vertex < deformed->len; vertex++) {
            const struct draft_extras *extras = &g_array_index(
                draft->extras, struct draft_extras, g_array_index(deformed, uint32_t, vertex));
            g_array_index(lists->influences, struct influences, vertex) = extras->influences;
            for (uint32_t i = 0; i < extras->delta_count; i++) {
                struct morph_delta delta = g_array_index(
                    draft->animation.deltas, struct morph_delta, extras->first_delta + i);
                struct morph_target *target = &targets[delta.vertex];
                delta.vertex = vertex;
                if (pass == 1)
                    g_array_index(lists->deltas, struct morph_delta,
                                  target->first_delta + target->delta_count) = delta;
                target->delta_count++;
            }
        }
        for (guint i = 0; pass == 0 && i < lists->morphs->len; i++) {
            targets[i].first_delta = lists->deltas->len;
            g_array_set_size(lists->deltas, lists->deltas->len + targets[i].delta_count);
            targets[i].delta_count = 0;
        }
    }
}

static struct lists make_lists(const struct draft *draft, const struct parts *parts) {
    const struct draft_animation *animation = &draft->animation;
    struct lists lists = {new_list(sizeof(struct animation_joint), animation->joints->len),
                          new_list(sizeof(struct influences), parts->deformed->len),
                          new_list(sizeof(struct morph_target), animation->morph_count),
                          new_list(sizeof(struct morph_delta), 0)};
    for (guint i = 0; i < animation->joints->len; i++) {
        const struct draft_joint *joint = &g_array_index(animation->joints, struct draft_joint, i);
        g_array_index(lists.joints, struct animation_joint, i) =
            (struct animation_joint){joint->node, affine_to_rows(joint->to_node)};
    }
    gather_deltas(draft, parts->deformed, &lists);
    return lists;
}

static struct model view_of(const struct draft *draft, const struct parts *parts,
                            const struct lists *lists) {
    const struct draft_animation *own = &draft->animation;
    struct animation_header header = {
        own->nodes->len,        lists->joints->len, own->channels->len, own->numbers->len,
        lists->influences->len, lists->morphs->len, lists->deltas->len, own->duration_s};
    return (struct model){.header = {.part_count = parts->parts->len,
                                     .vertex_count = parts->vertices->len,
                                     .index_count = parts->indices->len,
                                     .is_for_phong = (uint32_t)draft->request->model.is_for_phong,
                                     .sun = draft->sun,
                                     .animation = header},
                          .parts = (void *)parts->parts->data,
                          .vertices = (void *)parts->vertices->data,
                          .animation = {header, (void *)own->nodes->data,
                                        (void *)lists->joints->data, (void *)own->channels->data,
                                        (void *)own->numbers->data, (void *)lists->influences->data,
                                        (void *)lists->morphs->data, (void *)lists->deltas->data}};
}

/* Fills in the model's size. If the animation cannot be played, sets too_heavy instead and returns
 * false. */
static bool measure(struct draft *draft, struct model *model) {
    const struct animation_header *header = &model->animation.header;
    char *why = draft->animation.too_heavy;
    const size_t size = sizeof draft->animation.too_heavy;
    int most = draft->request->model.deformed_vertices;
    if (header->vertex_count > (uint32_t)most)
        text_format(why, size, "%u of its vertices bend, and this GPU's limit is %d; simplify it",
                    header->vertex_count, most);
    else if (header->node_count > 0 && model->header.part_count > MOVING_PARTS_MAX)
        text_format(why, size, "it has over %d pieces that move; merge some of them",
                    MOVING_PARTS_MAX);
    else if (!animation_is_sound(&model->animation))
        text_format(why, size, "it has over %d joints or morph targets", ANIMATION_JOINTS_MAX);
    else
        model->header.size = extent_of(model);
    const float *middle = model->header.size.middle;
    if (!why[0] &&
        !(model->header.size.radius + fabsf(middle[0]) + fabsf(middle[1]) + fabsf(middle[2]) <
          MODEL_RADIUS_MAX))
        text_format(
            why, size,
            "it travels thousands of times its own size; export the animation without root motion");
    return !why[0];
}

static void number_textures(struct draft *draft, GArray *parts, struct model_header *header) {
    g_autofree int *numbers = g_new(int, draft->textures->len + 1);
    header->texture_count = textures_make(draft, numbers);
    for (guint i = 0; i < parts->len; i++) {
        struct model_material *material = &g_array_index(parts, struct model_part, i).material;
        bool has_glow_map = material->maps[MAP_GLOW].texture >= 0;
        for (struct model_map *map = material->maps; map < material->maps + MAP_COUNT; map++)
            map->texture = map->texture < 0 ? -1 : numbers[map->texture];
        /* Or the whole surface would glow. */
        if (has_glow_map && material->maps[MAP_GLOW].texture < 0)
            memset(material->glow, 0, sizeof material->glow);
    }
}

static size_t bytes_of(GArray *list) {
    return (size_t)list->len * g_array_get_element_size(list);
}

/* The arrays come before the textures in the file but are written last, as the parts refer to the
 * textures that could be made. */
static void write_all(struct draft *draft, GArray *parts, struct model_header *header,
                      GArray *const *lists, int count) {
    struct result *result = draft->files.result;
    size_t start = result->size, size = sizeof *header;
    for (int i = 0; i < count; i++)
        size += bytes_of(lists[i]);
    result_reserve(result, size);
    number_textures(draft, parts, header);
    uint8_t *at = mempcpy(result->bytes + start, header, sizeof *header);
    for (int i = 0; i < count; i++)
        if (lists[i]->len > 0)
            at = mempcpy(at, lists[i]->data, bytes_of(lists[i]));
}

bool step_pack(struct draft *draft, uint32_t source_triangles, struct error *err) {
    if (draft->textures->len > MODEL_TEXTURES_MAX)
        return error_set(err, "it is over the limit of %d textures; export it with fewer textures",
                         MODEL_TEXTURES_MAX);
    struct parts parts = parts_split(draft);
    struct lists lists = make_lists(draft, &parts);
    struct model model = view_of(draft, &parts, &lists);
    bool is_playable = measure(draft, &model);
    bool ok =
        !is_playable || parts.parts->len <= MODEL_PARTS_MAX ||
        error_set(err, "it is over the limit of %d materials; merge some of them", MODEL_PARTS_MAX);
    if (ok && is_playable) {
        const struct draft_animation *own = &draft->animation;
        model.header.source_triangles = source_triangles;
        g_array_set_size(parts.indices, parts.indices->len + parts.indices->len % 2);
        GArray *const all[] = {parts.parts,  parts.vertices, parts.indices, own->nodes,
                               lists.joints, own->channels,  own->numbers,  lists.influences,
                               lists.morphs, lists.deltas};
        write_all(draft, parts.parts, &model.header, all, COUNT_OF(all));
    }
    parts_clear(&parts);
    GArray *const made[] = {lists.joints, lists.influences, lists.morphs, lists.deltas};
    for (int i = 0; i < COUNT_OF(made); i++)
        g_array_unref(made[i]);
    return ok;
}
