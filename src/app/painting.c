#include "app/painting.h"

#include "app/first_frame.h"
#include "app/still.h"
#include "kms/console.h"
#include "service/service.h"

/* Between two frames: about a millisecond of copying on a Pi 3. */
#define UPLOAD_STEP_BYTES ((size_t)512 * 1024)

static struct renderer *renderer_of(struct player *player) {
    if (!player->renderer)
        player->renderer = renderer_create();
    return player->renderer;
}

static void find_staging(struct player *player, const struct viewport *viewport,
                         struct staging *staging) {
    stage_staging(player->stage, viewport, staging);
    staging->nudge = player->steering.nudge;
    staging->notice = lettering_for(&player->notice.lettering, viewport);
}

static bool paint(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err) {
    struct player *player = context;
    double spin =
        player->is_clock_running ? player->stage->shown->act.config.look.spin_deg_per_s : 0;
    steering_advance(&player->steering, present_ns, spin);
    struct staging staging;
    find_staging(player, viewport, &staging);
    struct draw_list list;
    scene_build(&staging, viewport, player_time_ns(player, present_ns), &list);
    return renderer_draw(renderer_of(player), &list, err);
}

static void forget_gpu(void *context) {
    struct player *player = context;
    renderer_destroy(player->renderer);
    player->renderer = NULL;
}

static void card_changed(void *context, int fd) {
    struct player *player = context;
    service_keep_card(fd);
    /* Not before we are master: until then the terminal may be a desktop's. */
    if (fd >= 0 && !player->console)
        player->console = console_claim(service_is_managed());
}

struct painter painting_painter(struct player *player) {
    return (struct painter){.context = player,
                            .paint = paint,
                            .forget_gpu = forget_gpu,
                            .card_changed = card_changed,
                            .offer_poster = first_frame_offer};
}

static bool warm_asset(void *context, const struct asset *asset) {
    struct player *player = context;
    /* With no animation to disturb, the first frame that needs it may as well do it all. */
    if (!player->renderer || player->activity != ACTIVITY_MOVING || !player->is_clock_running)
        return true;
    if (asset->file.kind == FLAT_MODEL)
        return renderer_warm_model(player->renderer, &asset->model, UPLOAD_STEP_BYTES);
    return asset->file.kind != FLAT_PICTURE ||
           renderer_warm_picture(player->renderer, &asset->picture, stage_detail_px(player->stage),
                                 UPLOAD_STEP_BYTES);
}

static void forget_asset(void *context, const struct asset *asset) {
    struct player *player = context;
    if (player->renderer && asset->file.kind == FLAT_MODEL)
        renderer_forget_model(player->renderer, &asset->model);
    if (player->renderer && asset->file.kind == FLAT_PICTURE)
        renderer_forget_picture(player->renderer, &asset->picture);
}

struct library_hooks painting_library_hooks(struct player *player) {
    return (struct library_hooks){player, warm_asset, forget_asset};
}

bool painting_capture(struct player *player, const struct output *output, struct image *image,
                      struct error *err) {
    struct viewport viewport = output_viewport(output);
    viewport.shrunk_percent = 0;
    struct staging staging;
    find_staging(player, &viewport, &staging);
    return still_draw(display_report(player->display).gpu, renderer_of(player), &staging, &viewport,
                      player_time_ns(player, output->drawn_for_ns), image, err);
}
