/* Pictures taking turns, the playlist, and a visitor's hand. */
#include "base/clock.h"
#include "input/fingers.h"
#include "scene/scene.h"
#include "show/engine/steering.h"
#include "show/items/face_pictures.h"
#include "show/playlist/timeline.h"
#include "unit.h"

static struct look random_look(uint64_t *seed) {
    struct look look = {.yaw_deg = random_below(seed, 720) - 360,
                        .pitch_deg = random_below(seed, 80) - 40,
                        .spin_deg_per_s = random_below(seed, 2) ? 40 : -40,
                        .fov_deg = 45,
                        .camera.is_auto = random_below(seed, 2)};
    look.camera.at = (struct point){random_below(seed, 9) - 4, random_below(seed, 3) - 1, 5};
    return look;
}

TEST(every_picture_is_seen_and_changes_only_while_its_face_is_hidden) {
    for (uint64_t seed = 5, round = 0; round < 60; round++) {
        struct composition composition = {.scenes[0].look = random_look(&seed)};
        struct scene *scene = &composition.scenes[0];
        struct face_pictures pictures = {&scene->look, 1 + random_below(&seed, 13), {0}, 0};
        pictures.is_taken[FACE_RIGHT] = random_below(&seed, 3) == 0;
        unsigned seen = 0;
        int before[FACE_COUNT];
        for (int64_t time_ns = 0; time_ns < 60 * NS_PER_S; time_ns += 50 * NS_PER_MS) {
            /* A picture's stand-in is its face's number, which the draw list hands back. */
            static const char tags[FACE_COUNT];
            for (int face = 0; face < FACE_COUNT; face++)
                scene->faces[face] = (const void *)&tags[face];
            struct draw_list list;
            scene_build(&composition, &(struct viewport){.width_px = 64, .height_px = 64}, time_ns,
                        &list);
            for (int i = 0; i < list.layers[0].cube.face_count; i++) {
                int face = (int)((const char *)list.layers[0].cube.faces[i].picture - tags);
                int picture = face_pictures_pick(&pictures, face, time_ns, 0);
                assert_true(time_ns == 0 || picture == before[face]);
                seen |= pictures.is_taken[face] ? 0 : 1U << picture;
            }
            for (int face = 0; face < FACE_COUNT; face++) {
                int picture = face_pictures_pick(&pictures, face, time_ns, 0);
                assert_true(time_ns == 0 || picture == before[face] ||
                            scene_hides_face(scene, &composition.nudge, face, time_ns + NS_PER_MS));
                before[face] = picture;
            }
        }
        assert_int_equal(seen, (1U << pictures.count) - 1);
    }
}

TEST(on_a_still_cube_each_picture_comes_to_the_front_in_its_visit) {
    struct face_pictures pictures = {&(struct look){.camera.is_auto = true}, 9, {0}, 0};
    assert_true(face_pictures_need_visits(&pictures));
    for (int visit = 0; visit < 20; visit++)
        assert_int_equal(face_pictures_pick(&pictures, FACE_FRONT, 0, visit), visit % 9);
    pictures.count = 1;
    assert_false(face_pictures_need_visits(&pictures));
}

static int64_t duration_from(void *durations_ns, int item) {
    return ((int64_t *)durations_ns)[item];
}

TEST(playing_through_and_seeking_agree) {
    int64_t durations_ns[] = {3 * NS_PER_S, 0, 5 * NS_PER_S};
    struct timeline timeline = {3, duration_from, durations_ns, NULL};
    struct visit played, next, sought;
    assert_true(timeline_seek(timeline, 0, &played));
    for (int step = 1; step < 9; step++) {
        assert_true(timeline_next(timeline, &played, &next));
        played = next;
        assert_true(timeline_seek(timeline, played.start_ns + NS_PER_S, &sought));
        assert_int_equal(sought.item, step % 2 * 2);
        assert_true(sought.item == played.item && sought.zero_ns == played.zero_ns);
        assert_true(played.start_ns - played.zero_ns == step / 2 * durations_ns[played.item]);
    }
    assert_false(
        timeline_seek((struct timeline){1, duration_from, (int64_t[]){0}, NULL}, 0, &sought));
}

static struct steering steering;
static int64_t now_ns;

static void steer(void *, const struct gesture *gesture) {
    steering_apply(&steering, gesture);
}

static struct fingers hand(int quarter_turns) {
    steering = (struct steering){0};
    now_ns = NS_PER_S;
    return (struct fingers){.emit = steer, .screen = {800, 400, .quarter_turns = quarter_turns}};
}

static void pass_ms(int ms, double spin) {
    for (; ms > 0; ms -= 10)
        steering_advance(&steering, now_ns += 10 * NS_PER_MS, spin);
}

TEST(a_drag_follows_the_viewer_however_the_panel_hangs) {
    /* With the picture turned clockwise, the viewer's right is the panel's down. */
    static const double rightward[][2] = {{0.1, 0}, {0, 0.2}, {-0.1, 0}, {0, -0.2}};
    for (int turns = 0; turns < 4; turns++) {
        struct fingers fingers = hand(turns);
        fingers_down(&fingers, 7, 0.5, 0.5, now_ns);
        fingers_move(&fingers, 7, 0.5 + rightward[turns][0], 0.5 + rightward[turns][1], now_ns);
        assert_near(steering.nudge.yaw_deg, 36, 1e-9);
        assert_near(steering.nudge.pitch_deg, 0, 1e-9);
    }
}

TEST(a_throw_coasts_and_then_the_spin_takes_over_again) {
    struct fingers fingers = hand(0);
    fingers_down(&fingers, 0, 0.2, 0.2, now_ns);
    pass_ms(500, 20);
    assert_near(steering.nudge.yaw_deg, -10, 1e-6); /* held still against the spin */
    for (int step = 1; step <= 10; step++) {
        pass_ms(10, 20);
        fingers_move(&fingers, 0, 0.2 + step * 0.002, 0.2 + step * 0.01, now_ns);
    }
    fingers_up(&fingers, 0, now_ns);
    double released = steering.nudge.pitch_deg;
    pass_ms(1000, 20);
    assert_true(steering.nudge.pitch_deg > released + 20);
    pass_ms(5000, 20);
    double yaw = steering.nudge.yaw_deg;
    pass_ms(2500, 20);
    assert_near(steering.nudge.yaw_deg, yaw, 0.1);
    assert_true(!steering.is_active && steering.nudge.pitch_deg == 0);
}

TEST(a_pinch_zooms_within_limits_and_a_stuck_finger_is_forgotten) {
    struct fingers fingers = hand(0);
    fingers_down(&fingers, 0, 0.4, 0.5, now_ns);
    fingers_down(&fingers, 1, 0.5, 0.5, now_ns);
    fingers_move(&fingers, 1, 0.6, 0.5, now_ns);
    assert_near(exp(steering.nudge.log_zoom), 2, 1e-9);
    fingers_move(&fingers, 1, 1, 0.5, now_ns);
    assert_near(exp(steering.nudge.log_zoom), STEERING_ZOOM_MAX, 1e-9);
    fingers_move(&fingers, 1, 0.4, 0.5, now_ns);
    assert_near(exp(steering.nudge.log_zoom), STEERING_ZOOM_MIN, 1e-9);
    pass_ms(40000, 0);
    assert_true(!steering.is_active && steering.nudge.log_zoom == 0);
}
