#include "display/planes.h"

#include <drm_fourcc.h>
#include <string.h>

/* ---- Filling buffers ---- */

static void copy_frame(const struct clip_frame *frame, const struct kms_dumb_fb *fb) {
    size_t width = (size_t)frame->width_px, half = width / 2;
    const uint8_t *blue = frame->planes + clip_frame_offset(frame->width_px, frame->height_px, 1),
                  *red = frame->planes + clip_frame_offset(frame->width_px, frame->height_px, 2);
    for (size_t y = 0; y < fb->height_px; y++)
        memcpy(fb->bytes + y * fb->pitches[0], frame->planes + y * width, width);
    for (size_t y = 0; y < fb->height_px / 2; y++, blue += half, red += half) {
        uint8_t *row = fb->bytes + fb->offsets[1] + y * fb->pitches[1];
        if (fb->format == DRM_FORMAT_YUV420) {
            memcpy(row, blue, half);
            memcpy(fb->bytes + fb->offsets[2] + y * fb->pitches[2], red, half);
            continue;
        }
        for (size_t x = 0; x < half; x++)
            memcpy(row + 2 * x, (uint8_t[]){blue[x], red[x]}, 2);
    }
}

/* Turns the picture as the screen is turned, and puts its bytes into the order of ARGB8888. */
static void copy_picture(const uint8_t *pixels, int quarter_turns, const struct kms_dumb_fb *fb) {
    ptrdiff_t width = fb->width_px, height = fb->height_px;
    ptrdiff_t pitch = 4 * (quarter_turns % 2 ? height : width);
    const ptrdiff_t steps[] = {4, -pitch, -4, pitch};
    ptrdiff_t right = steps[quarter_turns], down = steps[(quarter_turns + 3) % 4];
    pixels -= MIN_OF(right, 0) * (width - 1) + MIN_OF(down, 0) * (height - 1);
    for (ptrdiff_t y = 0; y < height; y++) {
        for (ptrdiff_t x = 0; x < width; x++) {
            const uint8_t *rgba = pixels + y * down + x * right;
            memcpy(fb->bytes + y * (ptrdiff_t)fb->pitches[0] + 4 * x,
                   (uint8_t[]){rgba[2], rgba[1], rgba[0], rgba[3]}, 4);
        }
    }
}

/* Prefers a buffer that has the right content already, and then a free buffer of the right size. */
static struct plane_buffer *find_buffer(struct planes *planes, struct kms_device *device,
                                        const struct kms_overlay_plane *plane, uint64_t key) {
    struct plane_buffer *spare = NULL, *empty = NULL;
    unsigned busy = planes->drawn | planes->queued | planes->shown;
    for (int i = 0; i < PLANE_BUFFERS_MAX; i++) {
        struct plane_buffer *buffer = &planes->buffers[i];
        bool suits = buffer->fb.format == plane->format && buffer->fb.width_px == plane->width_px &&
                     buffer->fb.height_px == plane->height_px;
        if (suits && buffer->key == key)
            return buffer;
        if (!(busy >> i & 1) && suits)
            spare = buffer;
        else if (!(busy >> i & 1) && (!empty || !buffer->fb.id))
            empty = buffer;
    }
    if (spare || !empty)
        return spare;
    kms_fb_destroy_dumb(device, &empty->fb);
    *empty =
        (struct plane_buffer){.fb = {plane->width_px, plane->height_px, .format = plane->format}};
    return kms_fb_create_dumb(device, &empty->fb, &(struct error){0}) ? empty : NULL;
}

static bool fill_buffers(struct planes *planes, struct kms_device *device, int quarter_turns,
                         const struct plane_stack *stack) {
    for (int i = 0; i < planes->commit.count; i++) {
        const struct stacked_picture *picture = i ? &stack->pictures[i - 1] : NULL;
        uint64_t key = picture ? picture->key + (uint64_t)quarter_turns : stack->frame->serial;
        struct plane_buffer *buffer = find_buffer(planes, device, &planes->commit.all[i], key);
        if (!buffer)
            return false;
        if (buffer->key != key && picture)
            copy_picture(picture->pixels, quarter_turns, &buffer->fb);
        else if (buffer->key != key)
            copy_frame(stack->frame, &buffer->fb);
        buffer->key = key;
        planes->commit.all[i].fb_id = buffer->fb.id;
        planes->drawn |= 1U << (buffer - planes->buffers);
    }
    return true;
}

/* ---- Arranging them ---- */

/* Returns a hash of the arrangement. */
static uint64_t arrange(const struct plane_stack *stack, struct kms_overlay_planes *commit) {
    uint64_t layout = HASH_START;
    for (int i = 0; i < commit->count; i++) {
        struct kms_overlay_plane *plane = &commit->all[i];
        plane->rect = i ? stack->pictures[i - 1].rect : stack->rect;
        plane->width_px = (uint32_t)(i ? plane->rect.width_px : stack->frame->width_px);
        plane->height_px = (uint32_t)(i ? plane->rect.height_px : stack->frame->height_px);
        plane->is_bt709 = stack->frame->is_bt709;
        plane->is_full_range = !i && stack->frame->is_full_range;
        const uint32_t facts[] = {plane->plane_id, plane->width_px, plane->height_px,
                                  plane->is_bt709, plane->is_full_range};
        layout =
            hash_bytes(hash_bytes(layout, facts, sizeof facts), &plane->rect, sizeof plane->rect);
    }
    return layout;
}

bool planes_draw(struct planes *planes, struct kms_device *device, const struct kms_route *route,
                 const struct plane_stack *stack, struct kms_frame primary) {
    if (!kms_choose_overlay_planes(&device->found, route, 1 + stack->picture_count,
                                   &planes->commit))
        return false;
    uint64_t layout = arrange(stack, &planes->commit);
    bool is_known = layout == planes->tested_layout;
    if (is_known && planes->is_refused)
        return false;
    primary.planes = &planes->commit;
    planes->tested_layout = layout;
    planes->is_refused = !fill_buffers(planes, device, route->quarter_turns, stack) ||
                         (!is_known && !kms_can_show(device, route, &primary));
    if (planes->is_refused)
        planes_discard_drawn(planes);
    return !planes->is_refused;
}

/* ---- Their way to the screen ---- */

void planes_discard_drawn(struct planes *planes) {
    planes->drawn = 0;
}

void planes_refuse_drawn(struct planes *planes) {
    planes->drawn = 0;
    planes->is_refused = true;
}

void planes_mark_queued(struct planes *planes) {
    planes->queued = planes->drawn;
    planes->drawn = 0;
}

/* While a clip is on screen, the buffer that it has just left is kept for its next frame. */
void planes_mark_shown(struct planes *planes, struct kms_device *device) {
    planes->shown = planes->queued;
    planes->queued = 0;
    const struct kms_overlay_plane *clip = &planes->commit.all[0];
    for (int i = 0; i < PLANE_BUFFERS_MAX; i++) {
        struct kms_dumb_fb *fb = &planes->buffers[i].fb;
        bool is_spare = planes->shown && fb->format == clip->format &&
                        fb->width_px == clip->width_px && fb->height_px == clip->height_px;
        if (fb->id && !is_spare && !((planes->shown | planes->drawn) >> i & 1))
            kms_fb_destroy_dumb(device, fb);
    }
}

void planes_keep_queued(struct planes *planes) {
    planes->shown |= planes->queued;
    planes->queued = 0;
}

void planes_clear(struct planes *planes, struct kms_device *device) {
    for (int i = 0; i < PLANE_BUFFERS_MAX; i++)
        kms_fb_destroy_dumb(device, &planes->buffers[i].fb);
    *planes = (struct planes){0};
}
