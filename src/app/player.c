#include "app/player.h"

#include <stdlib.h>

#include "app/settings.h"
#include "base/clock.h"
#include "kms/console.h"
#include "render/renderer.h"
#include "service/service.h"

static bool paint(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err) {
    struct player *player = context;
    if (!player->first_frame_ns)
        player->first_frame_ns = present_ns;
    if (!player->renderer)
        player->renderer = renderer_create();
    struct draw_list list;
    scene_build(stage_scene(player->stage), viewport, present_ns - player->first_frame_ns, &list);
    return renderer_draw(player->renderer, &list, err);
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

static void forget_asset(void *context, const struct asset *asset) {
    struct player *player = context;
    if (player->renderer)
        renderer_forget(player->renderer, &asset->picture);
}

static void log_settings_problems(const struct player *player, bool going_on) {
    for (int i = 0; i < player->settings_problems.count; i++)
        log_error("%s", player->settings_problems.texts[i]);
    if (going_on && player->settings_problems.count > 0)
        log_warn("going on without the settings above");
}

struct player *player_create(const struct options *options) {
    struct player *player = alloc_zeroed(1, sizeof *player);
    player->options = options;
    player->started_ns = clock_now_ns();
    bool usable = settings_load(options, &player->config, &player->settings_problems) ||
                  !options->config_path;
    log_settings_problems(player, usable);
    if (!usable) {
        player_destroy(player);
        return NULL;
    }
    player->stage =
        stage_create(options, &(struct library_hooks){.context = player, .forget = forget_asset});
    stage_load(player->stage, &player->config);
    struct painter painter = {player, paint, forget_gpu, card_changed};
    player->display = display_create(&player->config.display, &painter, service_inherited_card());
    return player;
}

void player_destroy(struct player *player) {
    if (!player)
        return;
    /* The console repaints only once the card has no master. */
    display_destroy(player->display);
    console_release(player->console);
    stage_destroy(player->stage);
    problems_clear(&player->settings_problems);
    free(player);
}

void player_reload(struct player *player) {
    struct config config;
    problems_clear(&player->settings_problems);
    if (settings_load(player->options, &config, &player->settings_problems))
        player->config = config;
    log_settings_problems(player, true);
    stage_load(player->stage, &player->config);
    display_set_wish(player->display, &player->config.display);
}

void player_run(struct player *player) {
    if (stage_run(player->stage, clock_now_ns()))
        display_redraw(player->display);
    const struct scene *scene = stage_scene(player->stage);
    player->activity = !scene                                              ? ACTIVITY_NOT_READY
                       : scene_is_moving(scene) || player->options->frames ? ACTIVITY_MOVING
                                                                           : ACTIVITY_STILL;
    display_set_activity(player->display, player->activity);
    display_run(player->display);
}

int64_t player_wake_ns(const struct player *player) {
    int64_t stage_ns = stage_wake_ns(player->stage), display_ns = display_wake_ns(player->display);
    return MIN_OF(stage_ns, display_ns);
}

struct capture {
    struct player *player;
    const struct output *output;
};

static bool paint_again(void *context, struct error *err) {
    const struct capture *capture = context;
    struct viewport viewport = output_viewport(capture->output);
    return paint(capture->player, &viewport, capture->output->drawn_for_ns, err);
}

bool player_capture(struct player *player, const struct output *output, struct image *image,
                    struct error *err) {
    return gpu_capture(display_report(player->display).gpu, image, paint_again,
                       &(struct capture){player, output}, err);
}
