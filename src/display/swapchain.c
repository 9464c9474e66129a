#include "display/swapchain.h"

#include <errno.h>

#include "base/file.h"
#include "kms/framebuffer.h"

bool swapchain_begin(struct swapchain *chain, struct gpu *gpu, const struct kms_route *route,
                     int width_px, int height_px, struct error *err) {
    /* The old buffers go first: contiguous memory is scarce on small boards. */
    if (chain->width_px != width_px || chain->height_px != height_px)
        swapchain_drop_surface(chain);
    if (!chain->surface) {
        const struct gpu_info *info = gpu_info(gpu);
        uint64_t modifiers[KMS_MODIFIERS_MAX];
        int count = kms_route_modifiers(&chain->card->found, route, info->format, modifiers);
        chain->width_px = width_px;
        chain->height_px = height_px;
        chain->is_foreign = info->is_foreign;
        chain->has_modifiers = count > 0;
        chain->surface = gpu_surface_create(gpu, width_px, height_px, modifiers, count, err);
    }
    return chain->surface && gpu_surface_begin(chain->surface, err);
}

static uint32_t add_framebuffer(struct swapchain *chain, const struct scanout_buffer *buffer,
                                struct error *err) {
    if (chain->known_count == SWAPCHAIN_BUFFERS_MAX)
        return error_system(err, ENOMEM, "the GL driver keeps making new buffers");
    if (!chain->is_foreign)
        return kms_fb_add(chain->card, buffer, err);
    int fd = gpu_buffer_export(buffer->token);
    uint32_t id = kms_fb_import(chain->card, buffer, fd, err);
    file_close(&fd);
    return id;
}

bool swapchain_finish(struct swapchain *chain, struct error *err) {
    struct scanout_buffer buffer;
    if (!gpu_surface_finish(chain->surface, &buffer, err))
        return false;
    for (int i = 0; i < chain->known_count; i++) {
        if (chain->known[i].token == buffer.token) {
            chain->queued = chain->known[i];
            return true;
        }
    }
    uint32_t id = add_framebuffer(chain, &buffer, err);
    if (!id) {
        gpu_surface_release(chain->surface, buffer.token);
        return false;
    }
    chain->queued = (struct swap_buffer){buffer.token, {id, buffer.width_px, buffer.height_px}};
    chain->known[chain->known_count++] = chain->queued;
    return true;
}

static void give_back(struct swapchain *chain, struct swap_buffer *buffer) {
    if (buffer->token)
        gpu_surface_release(chain->surface, buffer->token);
    else
        kms_fb_remove(chain->card, &buffer->frame.fb_id);
    *buffer = (struct swap_buffer){0};
}

void swapchain_mark_shown(struct swapchain *chain) {
    /* The old buffer was scanned out until now. Releasing it at commit time would have let the
     * GPU draw into the picture that people were looking at. */
    give_back(chain, &chain->shown);
    chain->shown = chain->queued;
    chain->queued = (struct swap_buffer){0};
}

void swapchain_discard(struct swapchain *chain) {
    give_back(chain, &chain->queued);
}

void swapchain_drop_surface(struct swapchain *chain) {
    for (int i = 0; i < chain->known_count; i++) {
        struct swap_buffer *buffer = &chain->known[i];
        if (buffer->token == chain->shown.token || buffer->token == chain->queued.token)
            gpu_surface_release(chain->surface, buffer->token);
        else
            kms_fb_remove(chain->card, &buffer->frame.fb_id);
    }
    chain->known_count = 0;
    chain->shown.token = chain->queued.token = NULL;
    gpu_surface_destroy(chain->surface);
    chain->surface = NULL;
}

void swapchain_clear(struct swapchain *chain) {
    swapchain_drop_surface(chain);
    give_back(chain, &chain->queued);
    give_back(chain, &chain->shown);
}
