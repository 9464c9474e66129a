#include "app/first_frame.h"

#include <stdlib.h>
#include <unistd.h>

#include "app/still.h"
#include "assets/posters.h"
#include "flat/file.h"

/* The files' contents are the poster's own business. This covers the rest, and a new build too. */
static uint64_t key_for(const struct player *player, const struct viewport *viewport) {
    char folder[PATH_MAX] = "";
    if (!getcwd(folder, sizeof folder))
        folder[0] = '\0';
    const int64_t facts[] = {viewport->width_px,      viewport->height_px,
                             viewport->quarter_turns, (int64_t)(viewport->margin_percent * 1000),
                             viewport->antialias,     (int64_t)flat_stamp("/proc/self/exe")};
    uint64_t key = hash_text(hash_bytes(HASH_START, facts, sizeof facts), folder);
    key = hash_text(key, player->stage->content.source.path);
    return hash_bytes(key, &player->config, offsetof(struct config, display));
}

static void fill(const void *poster, uint8_t *screen, size_t pitch) {
    poster_draw(poster, screen, pitch);
}

void first_frame_offer(void *context, const struct kms_route *route,
                       const struct viewport *viewport, poster_fn *show, void *output) {
    struct player *player = context;
    struct asset *asset =
        player->is_after_crash ? NULL : posters_load(route->name, key_for(player, viewport));
    if (asset && asset->poster.header.screen_width_px == viewport->width_px &&
        asset->poster.header.screen_height_px == viewport->height_px)
        show(output, fill, &asset->poster);
    asset_destroy(asset);
}

void first_frame_keep(struct player *player) {
    struct display_report report = display_report(player->display);
    const struct stage *stage = player->stage;
    /* A file that failed is not among the sources, so nothing would tell when it has been mended.
     */
    if (!report.gpu || !player->renderer || stage_is_loading(stage) ||
        stage->content.problems.count > 0)
        return;
    for (int i = 0; i < report.output_count; i++) {
        const struct output *output = report.outputs[i];
        struct viewport viewport = output_best_viewport(output);
        uint64_t key = key_for(player, &viewport);
        struct asset *kept = output->had_poster ? NULL : posters_load(output->route.name, key);
        bool is_needed = !kept && !output->had_poster;
        asset_destroy(kept);
        if (!is_needed)
            continue;
        struct staging staging;
        stage_staging(stage, &viewport, &staging);
        struct image frame = {viewport.width_px, viewport.height_px,
                              malloc((size_t)viewport.width_px * (size_t)viewport.height_px * 4)};
        struct error ignored;
        if (frame.pixels &&
            still_draw(report.gpu, player->renderer, &staging, &viewport, 0, &frame, &ignored))
            player->poster_jobs[i] = posters_store(output->route.name, key, frame, stage->library);
        else
            free(frame.pixels);
    }
}
