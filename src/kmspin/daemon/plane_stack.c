#include "daemon/plane_stack.h"

#include <math.h>

#include "flat/picture.h"

static struct screen_rect rect_of(const struct draw_list *list, const struct quad *quad) {
    const float *one = quad->corners[0], *opposite = quad->corners[3];
    float width = (float)list->width_px / 2, height = (float)list->height_px / 2;
    return (struct screen_rect){
        list->left_px + (int)lroundf((1 + fminf(one[0], opposite[0])) * width),
        list->bottom_px + (int)lroundf((1 - fmaxf(one[1], opposite[1])) * height),
        (int)lroundf(fabsf(one[0] - opposite[0]) * width),
        (int)lroundf(fabsf(one[1] - opposite[1]) * height)};
}

static bool is_opaque_overlay(const struct layer *layer) {
    return layer->kind == LAYER_OVERLAY && layer->overlay.opacity >= 1;
}

/* Returns 0 if there is more behind the clip than one still backdrop. */
static uint64_t underlay_key_of(const struct draw_list *list, int clip) {
    const struct layer *first = list->layers;
    if (clip > 1 || (clip == 1 && (first->kind != LAYER_BACKDROP || first->backdrop.count > 1 ||
                                   first->backdrop.pictures[0]->shader)))
        return 0;
    const uint64_t facts[] = {rgb_to_hex(list->background),
                              clip ? first->backdrop.pictures[0]->id : 0, (uint64_t)list->width_px,
                              (uint64_t)list->height_px};
    return hash_bytes(HASH_START, facts, sizeof facts) | 1;
}

static struct stacked_picture stacked(const struct draw_list *list,
                                      const struct overlay_layer *overlay) {
    const struct picture *picture = overlay->picture;
    const uint64_t facts[] = {picture->id, (uint64_t)overlay->first_row};
    return (struct stacked_picture){hash_bytes(HASH_START, facts, sizeof facts),
                                    picture->levels +
                                        (size_t)overlay->first_row * (size_t)picture->width_px * 4,
                                    rect_of(list, &overlay->quad)};
}

bool plane_stack_from(const struct draw_list *list, const struct viewport *viewport,
                      struct plane_stack *stack) {
    int clip = draw_list_find_flat_clip(list), in_front = list->layer_count - clip - 1;
    if (in_front < 0 || in_front > STACK_PICTURES_MAX || viewport->shrunk_percent ||
        !is_opaque_overlay(&list->layers[clip]))
        return false;
    const struct overlay_layer *flat = &list->layers[clip].overlay;
    *stack = (struct plane_stack){underlay_key_of(list, clip), flat->frame,
                                  rect_of(list, &flat->quad), .picture_count = in_front};
    if (!stack->underlay_key || (flat->frame->quarter_turns + viewport->quarter_turns) % 4)
        return false;
    if (stack->rect.width_px == viewport->width_px && stack->rect.height_px == viewport->height_px)
        stack->underlay_key = 0;
    for (int i = 0; i < in_front; i++) {
        const struct layer *layer = &list->layers[clip + 1 + i];
        if (!is_opaque_overlay(layer) || !layer->overlay.row_count)
            return false;
        stack->pictures[i] = stacked(list, &layer->overlay);
    }
    return true;
}
