#include "display/quality.h"

#include "base/clock.h"
#include "base/util.h"

#define WINDOW_NS NS_PER_S
#define WINDOW_FRAMES_MIN 8
#define BAD_SHARE 10  /* more than one frame in so many missed is a stutter */
#define CALM_SHARE 50 /* and fewer than one in so many is none */
#define BAD_WINDOWS 3 /* in a row, so that one hiccup costs nothing */
/* Nothing tells how much room a GPU has left, so climbing is a trial. Each one that fails makes the
 * wait for the next four times as long, up to about a day. */
#define FIRST_CLIMB_NS (20 * NS_PER_S)
#define FAILED_CLIMBS_MAX 6
#define TRIAL_NS (15 * NS_PER_S)

static bool is_allowed(const struct quality *quality, int level) {
    return level == QUALITY_FULL || quality->allowed >> level & 1;
}

static bool move(struct quality *quality, int direction) {
    int level = (int)quality->level + direction;
    while (level >= 0 && level < QUALITY_LEVEL_COUNT && !is_allowed(quality, level))
        level += direction;
    if (level < 0 || level >= QUALITY_LEVEL_COUNT)
        return false;
    *quality = (struct quality){.level = (enum quality_level)level,
                                .allowed = quality->allowed,
                                .failed_climbs = quality->failed_climbs,
                                .is_on_trial = direction < 0};
    return true;
}

bool quality_observe(struct quality *quality, int64_t interval_ns, int missed) {
    quality->window_ns += interval_ns;
    quality->window_frames++;
    quality->window_missed += missed > 0;
    if (quality->window_ns < WINDOW_NS || quality->window_frames < WINDOW_FRAMES_MIN)
        return false;
    bool is_bad = quality->window_missed * BAD_SHARE > quality->window_frames;
    bool is_calm = quality->window_missed * CALM_SHARE < quality->window_frames;
    quality->bad_windows = is_bad ? MIN_OF(quality->bad_windows + 1, BAD_WINDOWS) : 0;
    quality->calm_ns = is_calm ? quality->calm_ns + quality->window_ns : 0;
    quality->window_ns = quality->window_frames = quality->window_missed = 0;

    if (is_bad && quality->is_on_trial) {
        quality->failed_climbs = MIN_OF(quality->failed_climbs + 1, FAILED_CLIMBS_MAX);
        return move(quality, 1);
    }
    if (quality->bad_windows == BAD_WINDOWS)
        return move(quality, 1);
    /* A climb that has held shows that the load has changed, so the next need not wait long. At
     * the top it proves nothing: the heavy item of a playlist may be about to come round again. */
    if (quality->is_on_trial && quality->calm_ns >= TRIAL_NS && quality->level != QUALITY_FULL) {
        quality->is_on_trial = false;
        quality->failed_climbs /= 2;
    }
    return quality->calm_ns >= FIRST_CLIMB_NS << 2 * quality->failed_climbs && move(quality, -1);
}

void quality_allow(struct quality *quality, unsigned allowed) {
    quality->allowed = allowed;
    if (!is_allowed(quality, (int)quality->level))
        move(quality, -1);
}

bool quality_antialiases(const struct quality *quality) {
    return quality->level == QUALITY_FULL || !is_allowed(quality, QUALITY_NO_ANTIALIAS);
}

bool quality_is_lean(const struct quality *quality) {
    return quality->level >= QUALITY_LEAN && is_allowed(quality, QUALITY_LEAN);
}

int quality_size_percent(const struct quality *quality) {
    if (quality->level < QUALITY_THREE_QUARTERS || !is_allowed(quality, QUALITY_HALF_SIZE))
        return 100;
    return quality->level == QUALITY_THREE_QUARTERS ? 75 : 50;
}

const char *quality_name(enum quality_level level) {
    static const char *const names[] = {"full",           "no anti-aliasing",
                                        "lean materials", "three-quarter size",
                                        "half size",      "half rate"};
    return names[level];
}
