#include "scene/draw_list.h"

#include <string.h>

#include "flat/picture.h"

struct layer *draw_list_add(struct draw_list *list, enum layer_kind kind) {
    struct layer *layer = &list->layers[list->layer_count++];
    memset(layer, 0, sizeof *layer);
    layer->kind = kind;
    return layer;
}

bool draw_list_has(const struct draw_list *list, enum layer_kind kind) {
    for (int i = 0; i < list->layer_count; i++)
        if (list->layers[i].kind == kind)
            return true;
    return false;
}

int draw_list_find_flat_clip(const struct draw_list *list) {
    int i = 0;
    while (i < list->layer_count &&
           (list->layers[i].kind != LAYER_OVERLAY || !list->layers[i].overlay.frame))
        i++;
    return i;
}

static void note_shader(const struct picture *picture, int side_px, struct shader_use *uses,
                        int *count) {
    if (!picture || !picture->shader)
        return;
    int i = 0;
    while (i < *count && uses[i].picture != picture)
        i++;
    uses[i] = (struct shader_use){picture, i < *count ? MAX_OF(uses[i].side_px, side_px) : side_px};
    *count += i == *count;
}

int draw_list_find_shaders(const struct draw_list *list, bool with_lighting,
                           struct shader_use uses[SHADER_USES_MAX]) {
    int count = 0, screen_px = MAX_OF(list->width_px, list->height_px);
    for (const struct layer *layer = list->layers; layer < list->layers + list->layer_count;
         layer++) {
        for (int i = 0; layer->kind == LAYER_BACKDROP && i < layer->backdrop.count; i++)
            note_shader(layer->backdrop.pictures[i], screen_px, uses, &count);
        if (layer->kind == LAYER_OVERLAY)
            note_shader(layer->overlay.picture, PICTURE_SIDE_MAX_PX, uses, &count);
        if (layer->kind != LAYER_CUBE)
            continue;
        note_shader(with_lighting ? layer->cube.lighting : NULL, 0, uses, &count);
        for (int i = 0; i < layer->cube.face_count; i++) {
            const struct picture *picture = layer->cube.faces[i].picture;
            bool may_fill = picture && picture->traits.placing != PLACING_SHOWROOM;
            note_shader(picture, may_fill ? screen_px : layer->cube.picture_px, uses, &count);
        }
    }
    return count;
}

static bool layer_uses(const struct layer *layer, const void *part) {
    switch (layer->kind) {
    case LAYER_BACKDROP:
        return part == layer->backdrop.pictures[0] || part == layer->backdrop.pictures[1];
    case LAYER_CUBE:
        for (int i = 0; i < layer->cube.face_count; i++)
            if (part == layer->cube.faces[i].picture)
                return true;
        return part == layer->cube.lighting;
    case LAYER_MODEL:
        return part == layer->model.model || part == layer->model.environment;
    case LAYER_OVERLAY:
        return part == layer->overlay.picture;
    case LAYER_SHADOW:
        break;
    }
    return false;
}

bool draw_list_uses(const struct draw_list *list, const void *part) {
    for (int i = 0; i < list->layer_count; i++)
        if (layer_uses(&list->layers[i], part))
            return true;
    return false;
}
