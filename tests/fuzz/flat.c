/* The flat files that kmspin maps from the helper and the cache. What a parser accepts is then used
 * as kmspin would use it, so that a check that is missing shows as a bad read or write. */
#include <string.h>

#include "flat/catalog.h"
#include "flat/environment.h"
#include "flat/file.h"
#include "flat/poster.h"
#include "fuzz/targets.h"
#include "render/deform.h"
#include "settings/folder_schedules.h"

#define SCREEN_MAX_PX 256

static struct error ignored;

static void touch(const void *bytes, size_t size) {
    hash_bytes(HASH_START, bytes, size);
}

static bool try_file(const uint8_t *bytes, size_t size) {
    struct flat_file file;
    if (!flat_parse(bytes, size, &file, &ignored))
        return false;
    touch(file.body, file.body_bytes);
    struct flat_source source;
    for (size_t at = 0; flat_next_source(file.sources, &at, &source);)
        hash_text(HASH_START, source.path);
    struct problems notes = {0};
    for (size_t at = 0; at < file.notes_bytes; at += strlen(file.notes + at) + 1)
        problems_add_packed(&notes, file.notes + at);
    problems_clear(&notes);
    return true;
}

static void use_picture(const struct picture *picture) {
    touch(picture->levels,
          picture_levels_bytes(picture->width_px, picture->height_px, picture->level_count));
}

static bool try_picture(const uint8_t *bytes, size_t size) {
    struct picture picture;
    environment_parse(bytes, size, &(struct environment){0}, &ignored);
    if (!picture_parse(bytes, size, &picture, &ignored))
        return false;
    use_picture(&picture);
    return true;
}

static bool try_poster(const uint8_t *bytes, size_t size) {
    struct poster poster;
    if (!poster_parse(bytes, size, &poster, &ignored))
        return false;
    size_t width = poster.header.screen_width_px, height = poster.header.screen_height_px;
    if (width * height == 0 || MAX_OF(width, height) > SCREEN_MAX_PX)
        return false;
    g_autofree uint8_t *screen = g_malloc(4 * width * height);
    poster_draw(&poster, screen, 4 * width);
    return true;
}

static void use_model(const struct model *model) {
    for (uint32_t i = 0; i < model->header.part_count; i++) {
        const struct model_part *part = &model->parts[i];
        for (uint32_t j = 0; j < part->index_count; j++)
            REQUIRE((uint64_t)part->first_vertex + model->indices[part->first_index + j] <
                    model->header.vertex_count);
        for (int map = 0; map < MAP_COUNT; map++)
            if (part->material.maps[map].texture != -1)
                use_picture(&model->textures[part->material.maps[map].texture]);
    }
    if (model->animation.header.node_count == 0)
        return;
    struct animation_state state = animation_state_create(&model->animation);
    struct deformer deformer = deformer_create(model);
    for (int thirds = 0; thirds <= 3; thirds++) {
        animation_pose(&model->animation, model->animation.header.duration_s / 3 * (float)thirds,
                       &state);
        deformer_run(&deformer, model, &state);
    }
    deformer_clear(&deformer);
    animation_state_clear(&state);
}

static bool try_model(const uint8_t *bytes, size_t size) {
    struct model model;
    bool ok = model_parse(bytes, size, &model, &ignored);
    if (ok)
        use_model(&model);
    model_clear(&model);
    return ok;
}

static bool try_catalog(const uint8_t *bytes, size_t size) {
    struct catalog catalog;
    bool ok = catalog_parse(bytes, size, &catalog, &ignored);
    if (ok) {
        struct folder_schedules schedules =
            folder_schedules_at(&catalog, &(struct local_time){30'000'000, true});
        folder_schedules_clear(&schedules);
    }
    catalog_clear(&catalog);
    return ok;
}

bool fuzz_flat(const uint8_t *bytes, size_t size) {
    static fuzz_fn *const tries[] = {try_file, try_picture, try_poster, try_model, try_catalog};
    bool ok = false;
    for (int i = 0; i < COUNT_OF(tries); i++)
        ok |= tries[i](bytes, size);
    return ok;
}
