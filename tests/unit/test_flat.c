/* Fuzzing the readers of the helper's output, which are also the cache's. Whatever they accept is
 * then read to its last byte, under ASan. */
#include <stdlib.h>

#include "flat/catalog.h"
#include "flat/file.h"
#include "flat/model.h"
#include "flat/poster.h"
#include "render/deform.h"
#include "render/vertex_layout.h"
#include "unit.h"

#define ROUNDS 40000

typedef bool reader(const uint8_t *bytes, size_t size);

static void fuzz(reader *read, const void *good, size_t good_size) {
    assert_true(read(good, good_size));
    int accepted = 0;
    for (uint64_t seed = 3, round = 0; round < ROUNDS; round++) {
        size_t size = round % 8 ? good_size : 1 + (size_t)random_below(&seed, (int)good_size);
        uint8_t *bytes = memcpy(malloc(size), good, size);
        for (int hits = 1 + random_below(&seed, 3); hits > 0; hits--) {
            int at = random_below(&seed, (int)size), from = random_below(&seed, (int)size);
            bytes[at] = round % 2 ? bytes[from] : (uint8_t)(random_below(&seed, 8) - 2);
        }
        accepted += read(bytes, size);
        free(bytes);
    }
    assert_in_range(accepted, ROUNDS / 50, ROUNDS - ROUNDS / 8);
}

static void touch(const void *bytes, size_t size) {
    assert_true(hash_bytes(HASH_START, bytes, size) != 0);
}

static void touch_picture(const struct picture *picture) {
    touch(picture->levels,
          picture_levels_bytes(picture->width_px, picture->height_px, picture->level_count));
}

static bool read_picture_file(const uint8_t *bytes, size_t size) {
    struct flat_file file;
    struct picture picture;
    struct error err;
    if (!flat_parse(bytes, size, &file, &err) ||
        !picture_parse(file.body, file.body_bytes, &picture, &err))
        return false;
    touch_picture(&picture);
    touch(file.notes, file.notes_bytes ? strlen(file.notes) : 0);
    touch(file.remarks, file.remarks_bytes ? strlen(file.remarks) : 0);
    flat_is_fresh(file.sources, NULL);
    return true;
}

TEST(a_damaged_flat_picture_is_refused_or_stays_within_its_bytes) {
    struct [[gnu::packed]] {
        struct flat_header file;
        struct picture_header picture;
        uint8_t levels[(16 + 4 + 1) * 4];
        char tail[40];
    } good = {{0, FLAT_MAGIC, FLAT_VERSION, FLAT_PICTURE, 0, sizeof(struct picture_header) + 84, 26,
               6, 8, 0},
              {4, 4, 3, .traits.aspect = 0},
              {0},
              "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0a\0notes\0remarks"};
    fuzz(read_picture_file, &good, sizeof good);
}

static bool read_model(const uint8_t *bytes, size_t size) {
    struct model model;
    struct error err;
    bool ok = model_parse(bytes, size, &model, &err);
    for (uint32_t p = 0; ok && p < model.header.part_count; p++) {
        const struct model_part *part = &model.parts[p];
        for (uint32_t i = 0; i < part->index_count; i++)
            assert_true(part->first_vertex + model.indices[part->first_index + i] <
                        model.header.vertex_count);
        for (int kind = 0; kind < MAP_COUNT; kind++)
            if (part->material.maps[kind].texture >= 0)
                touch_picture(&model.textures[part->material.maps[kind].texture]);
        touch(model.vertices, model.header.vertex_count * sizeof *model.vertices);
    }
    if (ok && model.header.animation.node_count > 0) {
        struct animation_state state = animation_state_create(&model.animation);
        struct deformer deformer = deformer_create(&model);
        animation_pose(&model.animation, 0.5F, &state);
        deformer_run(&deformer, &model, &state);
        deformer_clear(&deformer);
        animation_state_clear(&state);
    }
    model_clear(&model);
    return ok;
}

TEST(a_damaged_flat_model_is_refused_or_has_every_index_in_range) {
    struct [[gnu::packed]] {
        struct model_header header;
        struct model_part part;
        struct model_vertex vertices[3];
        uint16_t indices[4];
        struct animation_node nodes[2];
        struct animation_joint joints[2];
        struct animation_channel channels[2];
        float numbers[10];
        struct influences influences[3];
        struct morph_target morph;
        struct morph_delta delta;
        uint32_t length;
        struct picture_header picture;
        uint8_t pixel[4];
    } good = {{1, 3, 1, 3, 1, .size.radius = 1.5F, .animation = {2, 2, 2, 10, 3, 1, 1, 1}},
              {.vertex_count = 3, .index_count = 3, .motion = PART_DEFORMED},
              .indices = {0, 1, 2},
              .joints[1].node = 1,
              .channels = {{PATH_ROTATION, INTERPOLATION_LINEAR, 1, 4, 2, 0, 2},
                           {PATH_WEIGHTS, INTERPOLATION_CUBIC, 0, 1, 2, 0, 2}},
              .numbers = {0, 1, 1, 1, 1, 1, 1, 1, 1, 1},
              .influences = {{{1, 0}, {200, 55}}, {{1}, {255}}, {{0}, {255}}},
              .morph = {0, 1},
              .delta.vertex = 2,
              .length = sizeof(struct picture_header) + 4,
              .picture = {1, 1, 1, .traits.aspect = 0}};
    fuzz(read_model, &good, sizeof good);
}

static bool read_catalog(const uint8_t *bytes, size_t size) {
    struct catalog catalog;
    struct error err;
    bool ok = catalog_parse(bytes, size, &catalog, &err);
    for (const struct catalog_item *item = catalog.items;
         ok && item < catalog.items + catalog.item_count; item++) {
        for (int folder = item->folder; folder >= 0; folder = catalog.folders[folder].parent)
            assert_true(catalog.folders[folder].parent < folder);
        for (int i = item->first_picture; i < item->first_picture + item->picture_count; i++) {
            assert_true(catalog.pictures[i].face >= -1 && catalog.pictures[i].face < FACE_COUNT);
            touch(catalog.pictures[i].path, strlen(catalog.pictures[i].path));
        }
    }
    catalog_clear(&catalog);
    return ok;
}

TEST(a_damaged_catalog_is_refused_or_holds_together) {
    static const char good[] = "(top\0sk\0Sx=1\0Chi\0Q\0Pa\0F3\0Pb\0B\0Mm\0(sub\0Q\0Pc\0)\0)";
    fuzz(read_catalog, good, sizeof good);
}

static bool read_poster(const uint8_t *bytes, size_t size) {
    struct poster poster;
    struct error err;
    if (!poster_parse(bytes, size, &poster, &err) || poster.header.screen_width_px > 99 ||
        poster.header.screen_height_px > 99)
        return false;
    size_t pitch = (size_t)4 * poster.header.screen_width_px;
    uint8_t *screen = malloc(pitch * poster.header.screen_height_px + 1);
    poster_draw(&poster, screen, pitch);
    free(screen);
    return true;
}

TEST(a_poster_draws_its_frame_again_and_a_damaged_one_stays_on_the_screen) {
    uint8_t frame[3][4][4] = {[1][1] = {1, 2, 3}, [1][2] = {4, 5, 6}};
    uint32_t body[20], screen[3][4];
    size_t size = poster_encode(&(struct image){4, 3, (uint8_t *)frame}, 7, (uint8_t *)body);
    assert_int_equal(size, sizeof(struct poster_header) + 8);
    struct poster poster;
    assert_true(poster_parse((uint8_t *)body, size, &poster, &(struct error){0}));
    poster_draw(&poster, (uint8_t *)screen, sizeof screen[0]);
    for (int i = 0; i < 12; i++)
        assert_int_equal(screen[i / 4][i % 4], i == 5   ? 0xff010203
                                               : i == 6 ? 0xff040506
                                                        : 0xff000000);
    fuzz(read_poster, body, size);
}

TEST(the_gpus_vertices_hold_only_what_the_materials_read) {
    struct model_part part = {0};
    struct model model = {.header.part_count = 1, .parts = &part};
    struct model_map *maps = part.material.maps;
    for (int kind = 0; kind < MAP_COUNT; kind++)
        maps[kind].texture = -1;
    assert_int_equal(vertex_layout_of(&model).stride, 12);
    maps[MAP_COLOR].texture = 0;
    assert_int_equal(vertex_layout_of(&model).stride, 20);
    maps[MAP_NORMAL].texture = 0;
    assert_int_equal(vertex_layout_of(&model).stride, 24);
    maps[MAP_NORMAL].set = part.material.has_vertex_colors = 1;
    struct vertex_layout all = vertex_layout_of(&model);
    struct model_vertex vertex = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11}, {{1, 2}, {3, 4}}};
    uint8_t packed[sizeof vertex];
    vertex_layout_pack(&all, &vertex, 1, packed);
    assert_memory_equal(packed, &vertex, sizeof vertex);
}
