#include "daemon/poster.h"

#include <stdlib.h>
#include <string.h>

#include "loader/cache.h"
#include "loader/poster_cache.h"

/* A poster is shown only once its source files have been read and found unchanged. With more than
 * this to read, the check would delay the GL driver by more time than the poster saves. */
#define SOURCES_MAX_BYTES (INT64_C(64) * 1024 * 1024)

/* The key covers the settings, the screen and the kmspin executable. The poster itself records the
 * digests of its source files. */
static uint64_t key_for(struct posters *posters, struct poster_subject subject,
                        const struct viewport *viewport) {
    if (!posters->program_hash)
        posters->program_hash = digest_path("/proc/self/exe", 0, NULL).hash;
    const int64_t facts[] = {viewport->width_px,
                             viewport->height_px,
                             viewport->quarter_turns,
                             (int64_t)(viewport->margin_percent * 1000),
                             viewport->antialias,
                             (int64_t)posters->program_hash,
                             (int64_t)digest_bytes(subject.settings, sizeof *subject.settings)};
    return cache_key(hash_text(digest_bytes(facts, sizeof facts), subject.content->path), ".");
}

static void fill(const void *poster, uint8_t *screen, size_t pitch) {
    poster_draw(poster, screen, pitch);
}

void posters_offer(struct posters *posters, struct poster_subject subject,
                   const struct kms_route *route, const struct viewport *viewport, poster_fn *show,
                   void *output) {
    struct asset *asset = poster_cache_load(route->name, key_for(posters, subject, viewport));
    if (asset && asset->poster.header.screen_width_px == viewport->width_px &&
        asset->poster.header.screen_height_px == viewport->height_px)
        show(output, fill, &asset->poster);
    asset_destroy(asset);
}

static void add_sources(struct flat_sources *all, const struct asset *asset) {
    struct flat_sources more = asset->file.sources;
    char *records = alloc_resized((void *)all->records, all->size + more.size + 1, 1);
    memcpy(records + all->size, more.records, more.size);
    *all = (struct flat_sources){records, all->size + more.size};
}

/* The folder's listing, and the files that can be seen. The caller frees the records. */
static struct flat_sources find_sources(const struct show *show, const struct library *library,
                                        const struct viewport *viewport) {
    struct composition composition;
    struct draw_list list;
    show_compose(show, viewport, &composition);
    scene_build(&composition, viewport, 0, &list);
    struct flat_sources sources = {alloc_zeroed(1, 1), 0};
    if (show_report(show).catalog)
        add_sources(&sources, show_report(show).catalog);
    for (const struct library_entry *entry = NULL; (entry = library_next(library, entry));)
        if (entry->asset && draw_list_uses(&list, asset_part(entry->asset)))
            add_sources(&sources, entry->asset);
    return sources;
}

static int64_t bytes_to_read(struct flat_sources sources) {
    int64_t bytes = 0;
    struct flat_source source;
    for (size_t at = 0; flat_next_source(sources, &at, &source);)
        bytes += digest_cost_bytes(source.digest);
    return bytes;
}

static struct poster_job *keep(struct frame_drawer *drawer, const struct library *library,
                               const struct output *output, uint64_t key) {
    struct asset *kept = poster_cache_load(output->route.name, key);
    if (kept) {
        asset_destroy(kept);
        return NULL;
    }
    struct viewport viewport = output_best_viewport(output);
    struct flat_sources sources = find_sources(drawer->show, library, &viewport);
    struct image frame = {viewport.width_px, viewport.height_px,
                          malloc((size_t)viewport.width_px * (size_t)viewport.height_px * 4)};
    struct error ignored;
    if (frame.pixels && bytes_to_read(sources) <= SOURCES_MAX_BYTES &&
        frame_capture(drawer, &viewport, 0, &frame, &ignored))
        return poster_cache_store(output->route.name, key, frame, sources);
    free(frame.pixels);
    free((void *)sources.records);
    return NULL;
}

void posters_keep(struct posters *posters, struct poster_subject subject,
                  struct frame_drawer *drawer, const struct library *library) {
    struct display_report display = display_report(drawer->display);
    struct show_report show = show_report(drawer->show);
    struct show_problems problems = show_problems(drawer->show);
    /* No poster is kept if a file failed to load: that file is not among the sources, so nothing
     * would show that it has been repaired. Nor is a poster kept of an item with a schedule, which
     * may be over by the next start. A check of the files that is under way does not matter,
     * because the sources describe the files as they were loaded. */
    if (!display.gpu || !show.is_up_to_date || !show.is_at_start || show.is_scheduled ||
        problems.in_files->count > 0 || problems.in_listing->count > 0)
        return;
    for (int i = 0; i < display.output_count; i++) {
        const struct output *output = display.outputs[i];
        struct viewport viewport = output_best_viewport(output);
        if (!output->had_poster)
            posters->jobs[i] = keep(drawer, library, output, key_for(posters, subject, &viewport));
    }
}

void posters_finish(struct posters *posters) {
    for (int i = 0; i < COUNT_OF(posters->jobs); i++)
        poster_cache_finish(posters->jobs[i]);
}
