/* Whatever an owner and a board do, the show ends up as a fresh start on the same folder would. */
#include <stdio.h>
#include <stdlib.h>

#include "show_rig.h"
#include "unit.h"

#define STEPS 40
#define LONGEST_RETRY_S 3700
#define WATCHED_S 250 /* enough for every picture of every item to have had its turn */

static const char *const main_settings[] = {
    "content.seconds = 4\nobject.spin = -180\nobject.pause = 0.5\n",
    "content.seconds = 4\nobject.spin = -180\nmaterial.shading = blinn\n",
    "content.seconds = 3\nobject.spin = 0\n",
    "content.seconds = 4\nobject.spin = 180\nobject.fit = cover\nscene.caption = Main\n",
};

struct story {
    uint64_t seed;
    struct show_rig *rig;
    const char *settings;
};

static int below(struct story *story, int limit) {
    return random_below(&story->seed, limit);
}

#define ONE_OF(story, array) ((array)[below(story, COUNT_OF(array))])

static void choose_path(struct story *story, const char *name, char path[32]) {
    static const char *const folders[] = {"card", "card/1", "card/2"};
    text_format(path, 32, "%s/%s", ONE_OF(story, folders), name);
}

static const char *picture_name(struct story *story) {
    static const char *const names[] = {"a.png", "b.png", "c.png", "d.png", "e.png", "front.png"};
    return ONE_OF(story, names);
}

static const char *any_name(struct story *story) {
    static const char *const names[] = {"m.glb", "caption.txt", "kmspin.conf", "bad.png",
                                        "bad.glb"};
    return below(story, 2) ? picture_name(story) : ONE_OF(story, names);
}

static void copy(struct story *story) {
    static const char *const texts[] = {"scene.background = #204060", "object.spin = 0",
                                        "content.seconds = 2", "object.fit = stretch"};
    char path[32];
    choose_path(story, any_name(story), path);
    struct fake_file *file = show_rig_write(story->rig, path, ONE_OF(story, texts));
    if (strstr(path, "bad"))
        file->state = below(story, 2) ? FILE_CUT_SHORT : FILE_DAMAGED;
    else if (!strstr(path, ".png") && !strstr(path, ".glb"))
        return;
    else if (below(story, 4) == 0)
        file->state = FILE_CUT_SHORT; /* until finish_copies() */
    file->kills = below(story, 8) == 0 ? 1 + below(story, 3) : 0;
}

static void finish_copies(struct story *story) {
    for (int i = 0; i < FAKE_FILES_MAX; i++) {
        struct fake_file file = story->rig->fake.files[i];
        if (file.state != FILE_WHOLE && !strstr(file.path, "bad"))
            show_rig_write(story->rig, file.path, "");
    }
}

static void change_folder(struct story *story) {
    char path[32], other[32];
    switch (below(story, 8)) {
    case 0:
    case 1:
        choose_path(story, any_name(story), path);
        show_rig_delete(story->rig, path);
        break;
    case 2:
        choose_path(story, picture_name(story), path);
        choose_path(story, picture_name(story), other);
        show_rig_rename(story->rig, path, other);
        break;
    case 3:
        finish_copies(story);
        break;
    default:
        copy(story);
    }
}

static void disturb(struct story *story) {
    static const int64_t speeds_ns[] = {NS_PER_MS, 300 * NS_PER_MS, 4 * NS_PER_S};
    struct show_rig *rig = story->rig;
    switch (below(story, 9)) {
    case 0:
        show_rig_reload(rig);
        break;
    case 1:
        show_skip(rig->show);
        break;
    case 2: /* unplugged, or closing time, and back */
        rig->is_lit = !rig->is_lit;
        break;
    case 3:
        show_rig_plug(rig, below(story, 2) ? 3840 : 640, below(story, 2) ? 2160 : 480);
        break;
    case 4:
        fake_importer_kill(&rig->fake);
        break;
    case 5:
        rig->fake.is_out_of_memory = below(story, 3) == 0;
        rig->fake.cannot_list = below(story, 4) == 0;
        break;
    case 6:
        rig->fake.import_ns = ONE_OF(story, speeds_ns);
        rig->fake.listing_ns = ONE_OF(story, speeds_ns);
        break;
    case 7:
        show_rig_configure(rig, story->settings = ONE_OF(story, main_settings));
        break;
    default:
        show_rig_pass(rig, 10);
    }
}

/* ---- What was seen: each item's files, caption and background, and which item follows which. */

struct sightings {
    struct hash_set all;
    int last_item;
};

static void note(struct sightings *seen, const struct screen *screen, int64_t what) {
    const int64_t facts[] = {screen->item, screen->caption, lroundf(screen->background.b * 255),
                             what};
    hash_set_add(&seen->all, hash_bytes(HASH_START, facts, sizeof facts));
}

static void note_frame(struct show_rig *rig) {
    struct sightings *seen = rig->context;
    const struct screen *screen = &rig->screen;
    if (seen->last_item && seen->last_item != screen->item)
        note(seen, screen, -seen->last_item);
    seen->last_item = screen->item;
    if (screen->model)
        note(seen, screen, screen->model);
    for (int face = 0; face < FACE_COUNT; face++)
        if (screen->is_visible[face])
            note(seen, screen, screen->faces[face]);
}

static struct hash_set watch(struct show_rig *rig) {
    struct sightings seen = {0};
    rig->context = &seen;
    rig->on_frame = note_frame;
    note_frame(rig);
    show_rig_pass(rig, WATCHED_S);
    rig->on_frame = NULL;
    rig->context = NULL;
    return seen.all;
}

static bool is_same_set(const struct hash_set *one, const struct hash_set *other) {
    for (size_t i = 0; i < one->capacity; i++)
        if (one->slots[i] && !hash_set_has(other, one->slots[i]))
            return false;
    return one->count == other->count;
}

static void calm_down(struct story *story) {
    struct show_rig *rig = story->rig;
    finish_copies(story);
    for (int i = 0; i < FAKE_FILES_MAX; i++)
        rig->fake.files[i].kills = 0;
    rig->fake.is_out_of_memory = rig->fake.cannot_list = false;
    rig->fake.import_ns = rig->fake.listing_ns = NS_PER_MS;
    rig->is_lit = false; /* which is quicker */
    show_rig_pass(rig, LONGEST_RETRY_S);
    rig->is_lit = true;
    show_rig_pass(rig, 1);
}

static void play_story(uint64_t seed) {
    static const double pauses_s[] = {0, 0, 0.05, 0.26, 0.5, 3};
    struct story story = {seed, show_rig_create(main_settings[0]), main_settings[0]};
    for (int step = 0; step < STEPS; step++) {
        (below(&story, 5) < 3 ? change_folder : disturb)(&story);
        show_rig_pass(story.rig, ONE_OF(&story, pauses_s));
    }
    calm_down(&story);

    struct show_rig *fresh = show_rig_create(story.settings);
    memcpy(fresh->fake.files, story.rig->fake.files, sizeof fresh->fake.files);
    show_rig_pass(fresh, 1);
    struct hash_set seen = watch(story.rig), expected = watch(fresh);
    bool is_same = is_same_set(&seen, &expected) &&
                   strlen(show_rig_problems(story.rig)) == strlen(show_rig_problems(fresh));
    if (!is_same) {
        print_error("seed %d: %zu sightings for %zu, and these problems:\n%s", (int)seed,
                    seen.count, expected.count, show_rig_problems(story.rig));
        fail_msg("a fresh start has these:\n%s", show_rig_problems(fresh));
    }
    hash_set_clear(&seen);
    hash_set_clear(&expected);
    show_rig_destroy(story.rig);
    show_rig_destroy(fresh);
}

/* STORIES in the environment asks for more. */
TEST(random_changes_and_failures_end_as_a_fresh_start_would) {
    const char *count = getenv("STORIES");
    for (long seed = 1; seed <= (count ? strtol(count, NULL, 10) : 150); seed++)
        play_story((uint64_t)seed);
}
