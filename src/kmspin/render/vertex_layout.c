#include "render/vertex_layout.h"

#include <string.h>

#include "base/util.h"

#define ALWAYS_BYTES offsetof(struct model_vertex, tangent)

static size_t append(struct vertex_layout *layout, size_t bytes) {
    layout->stride += bytes;
    return bytes ? layout->stride - bytes : 0;
}

struct vertex_layout vertex_layout_of(const struct model *model) {
    bool has_tangents = false, has_colors = false;
    struct vertex_layout layout = {.stride = ALWAYS_BYTES};
    for (uint32_t i = 0; i < model->header.part_count; i++) {
        const struct model_material *material = &model->parts[i].material;
        has_tangents |= material->maps[MAP_NORMAL].texture >= 0;
        has_colors |= material->has_vertex_colors;
        for (const struct model_map *map = material->maps; map < material->maps + MAP_COUNT; map++)
            if (map->texture >= 0)
                layout.texel_count = MAX_OF(layout.texel_count, map->set ? 4 : 2);
    }
    layout.tangent_at = append(&layout, has_tangents ? sizeof model->vertices->tangent : 0);
    layout.color_at = append(&layout, has_colors ? sizeof model->vertices->color : 0);
    layout.texels_at = append(&layout, (size_t)layout.texel_count * sizeof(float));
    return layout;
}

void vertex_layout_pack(const struct vertex_layout *layout, const struct model_vertex *from,
                        size_t count, uint8_t *to) {
    for (const struct model_vertex *end = from + count; from < end; from++, to += layout->stride) {
        memcpy(to, from, ALWAYS_BYTES);
        if (layout->tangent_at)
            memcpy(to + layout->tangent_at, from->tangent, sizeof from->tangent);
        if (layout->color_at)
            memcpy(to + layout->color_at, from->color, sizeof from->color);
        memcpy(to + layout->texels_at, from->texels, (size_t)layout->texel_count * sizeof(float));
    }
}
