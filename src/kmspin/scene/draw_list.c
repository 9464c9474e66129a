#include "scene/draw_list.h"

#include <string.h>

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

static bool layer_uses(const struct layer *layer, const void *part) {
    switch (layer->kind) {
    case LAYER_BACKDROP:
        return part == layer->backdrop.pictures[0] || part == layer->backdrop.pictures[1];
    case LAYER_CUBE:
        for (int i = 0; i < layer->cube.face_count; i++)
            if (part == layer->cube.faces[i].picture)
                return true;
        break;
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
