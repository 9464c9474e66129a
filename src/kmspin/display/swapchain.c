#include "display/swapchain.h"

#include <errno.h>

#include "base/file.h"
#include "kms/framebuffer.h"

/* Newer Mesa frees a buffer that it no longer needs, but our framebuffer would keep the memory
 * allocated. So a framebuffer is removed after this many frames without use. */
#define UNUSED_FRAMES_MAX 60

bool swapchain_begin(struct swapchain *chain, struct gpu *gpu, const struct kms_route *route,
                     struct surface_spec spec, struct error *err) {
    /* The old buffers go first: contiguous memory is scarce on small boards. */
    if (chain->spec.width_px != spec.width_px || chain->spec.height_px != spec.height_px ||
        chain->spec.is_multisampled != spec.is_multisampled)
        swapchain_drop_surface(chain);
    if (!chain->surface) {
        const struct gpu_info *info = gpu_info(gpu);
        uint64_t modifiers[KMS_MODIFIERS_MAX];
        int count = kms_route_modifiers(&chain->device->found, route, info->format, modifiers);
        chain->spec = spec;
        chain->is_foreign = info->is_foreign;
        chain->has_modifiers = count > 0;
        chain->surface = gpu_surface_create(gpu, spec, modifiers, count, err);
    }
    return chain->surface && gpu_surface_begin(chain->surface, err);
}

static uint32_t add_framebuffer(struct swapchain *chain, const struct scanout_buffer *buffer,
                                struct error *err) {
    if (chain->known_count == SWAPCHAIN_BUFFERS_MAX)
        return error_system(err, ENOMEM, "the GL driver keeps making new buffers");
    if (!chain->is_foreign)
        return kms_fb_add(chain->device, buffer, err);
    int fd = gpu_buffer_export(buffer->token);
    uint32_t id = kms_fb_import(chain->device, buffer, fd, err);
    file_close(&fd);
    return id;
}

/* Forgets the buffers that were not used in that many frames. Removes their framebuffers too,
 * except any that is drawn, queued or shown. */
static void forget_unused(struct swapchain *chain, uint64_t frames) {
    for (int i = chain->known_count; i-- > 0;) {
        struct known_buffer *known = &chain->known[i];
        if (chain->frames - known->last_used < frames)
            continue;
        if (known->fb_id != chain->drawn.frame.fb_id && known->fb_id != chain->queued.frame.fb_id &&
            known->fb_id != chain->shown.frame.fb_id)
            kms_fb_remove(chain->device, &known->fb_id);
        *known = chain->known[--chain->known_count];
    }
}

bool swapchain_finish(struct swapchain *chain, struct error *err) {
    struct scanout_buffer buffer;
    if (!gpu_surface_finish(chain->surface, &buffer, err))
        return false;
    forget_unused(chain, UNUSED_FRAMES_MAX);
    struct known_buffer *known = chain->known;
    while (known < chain->known + chain->known_count && known->serial != buffer.serial)
        known++;
    if (known == chain->known + chain->known_count) {
        uint32_t id = add_framebuffer(chain, &buffer, err);
        if (!id) {
            gpu_surface_release(chain->surface, buffer.token);
            return false;
        }
        chain->known[chain->known_count++] = (struct known_buffer){buffer.serial, id, 0};
    }
    known->last_used = ++chain->frames;
    chain->drawn =
        (struct swap_buffer){buffer.token, {known->fb_id, buffer.width_px, buffer.height_px, NULL}};
    return true;
}

static void give_back(struct swapchain *chain, struct swap_buffer *buffer) {
    if (buffer->token)
        gpu_surface_release(chain->surface, buffer->token);
    else
        kms_fb_remove(chain->device, &buffer->frame.fb_id);
    *buffer = (struct swap_buffer){0};
}

void swapchain_discard_drawn(struct swapchain *chain) {
    give_back(chain, &chain->drawn);
}

void swapchain_mark_queued(struct swapchain *chain) {
    chain->queued = chain->drawn;
    chain->drawn = (struct swap_buffer){0};
}

void swapchain_mark_shown(struct swapchain *chain) {
    if (!chain->queued.frame.fb_id) /* only the overlay planes have changed */
        return;
    /* The old buffer was scanned out until now. Releasing it at commit time would have let the
     * GPU draw into the picture that people were looking at. */
    give_back(chain, &chain->shown);
    chain->shown = chain->queued;
    chain->queued = (struct swap_buffer){0};
}

void swapchain_drop_surface(struct swapchain *chain) {
    forget_unused(chain, 0);
    struct swap_buffer *const in_use[] = {&chain->drawn, &chain->queued, &chain->shown};
    for (int i = 0; i < COUNT_OF(in_use); i++) {
        if (in_use[i]->token)
            gpu_surface_release(chain->surface, in_use[i]->token);
        in_use[i]->token = NULL;
    }
    gpu_surface_destroy(chain->surface);
    chain->surface = NULL;
}

void swapchain_clear(struct swapchain *chain) {
    swapchain_drop_surface(chain);
    give_back(chain, &chain->drawn);
    give_back(chain, &chain->queued);
    give_back(chain, &chain->shown);
}
