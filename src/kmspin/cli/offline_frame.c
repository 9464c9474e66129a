#include "cli/offline_frame.h"

#define REFRESH_HZ 60

static void forget_picture(void *context, const struct picture *picture) {
    renderer_forget_picture(((struct offline_drawer *)context)->renderer, picture);
}

static void forget_asset(void *context, const struct asset *asset) {
    struct offline_drawer *drawer = context;
    renderer_forget(drawer->renderer, asset);
    clips_forget(&drawer->clips, asset);
}

bool offline_drawer_start(struct offline_drawer *drawer, const struct options *options,
                          const struct device_settings *settings, struct error *err) {
    *drawer = (struct offline_drawer){gpu_create_offscreen(err),
                                      .instruments.forgetter = {drawer, forget_picture}};
    if (!drawer->gpu)
        return false;
    drawer->renderer = renderer_create();
    if (options->has_date)
        renderer_fix_date(drawer->renderer, options->date_minute);
    instruments_set(&drawer->instruments, settings->pattern, settings->hud == TOGGLE_ON, "");
    return true;
}

void offline_drawer_end(struct offline_drawer *drawer) {
    instruments_clear(&drawer->instruments);
    renderer_destroy(drawer->renderer);
    gpu_destroy(drawer->gpu);
}

struct uploader offline_drawer_uploader(struct offline_drawer *drawer) {
    return (struct uploader){drawer, .forget = forget_asset};
}

bool offline_drawer_draw(struct offline_drawer *drawer, const struct show *show, int64_t time_ns,
                         struct image *image, struct error *err) {
    struct viewport viewport = show_screens(show)->viewports[0];
    struct composition composition;
    show_compose(show, &viewport, &composition);
    struct screen_facts facts = {.renderer = gpu_info(drawer->gpu)->renderer,
                                 .period_ns = NS_PER_S / REFRESH_HZ,
                                 .divisor = 1};
    text_format(facts.title, sizeof facts.title, "render %dx%d", image->width_px, image->height_px);
    instruments_compose(&drawer->instruments, &facts, time_ns, &viewport, &composition);
    return clips_attach_exactly(&drawer->clips, &composition, time_ns, err) &&
           capture_frame(drawer->gpu, drawer->renderer, &composition, &viewport, time_ns, image,
                         err);
}
