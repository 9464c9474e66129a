#include "display/quality.h"

#include "base/clock.h"
#include "base/util.h"

#define WINDOW_NS NS_PER_S
#define WINDOW_FRAMES_MIN 8
/* A window is bad if more than one frame in BAD_SHARE is late, and at least two frames are. */
#define BAD_SHARE 33
/* A window is calm if fewer than one frame in CALM_SHARE is late. */
#define CALM_SHARE 50
/* Quality drops only after this many bad windows in a row, so that one hiccup costs nothing. */
#define BAD_WINDOWS 3

/* A step down has helped if, within PROOF_WINDOWS, the stutter ends or the share of frames shown
 * grows by the factor HELPFUL_GAIN. */
#define PROOF_WINDOWS 2
#define HELPFUL_GAIN 1.03
/* A step that did not help is tried again after USELESS_FOR_NS, or once the share of frames shown
 * has fallen by the factor WORSE_LOAD. */
#define USELESS_FOR_NS (1800 * NS_PER_S)
#define WORSE_LOAD 0.8

/* Nothing reports how much spare time a GPU has, so climbing back to a higher quality is a trial.
 * Each failed climb makes the wait for the next four times as long, up to about a day. */
#define FIRST_CLIMB_NS (20 * NS_PER_S)
#define FAILED_CLIMBS_MAX 6
#define TRIAL_NS (15 * NS_PER_S)
/* The trial of full quality lasts longer, because a playlist's heaviest item may come round
 * again. */
#define TRIAL_AT_THE_TOP_NS (600 * NS_PER_S)

void quality_forget_stutter(struct quality *quality) {
    quality->bad_windows = 0;
    quality->bad = (struct tally){0};
}

static void take(struct quality *quality, unsigned steps) {
    quality->taken = steps;
    quality->level = QUALITY_FULL;
    while (steps >>= 1)
        quality->level++;
    quality_forget_stutter(quality);
    quality->calm_ns = 0;
    quality->unproven = QUALITY_FULL;
}

static double share_shown(const struct quality *quality) {
    return (double)quality->bad.frames / quality->bad.slots;
}

/* share is the fraction of slots that get a frame at the present quality. */
static void step_down(struct quality *quality, double share) {
    if (quality->since_useless_ns >= USELESS_FOR_NS || share < WORSE_LOAD * quality->share_before)
        quality->useless = 0;
    unsigned untried = quality->allowed & ~quality->taken & ~quality->useless;
    if (quality_has_taken(quality, QUALITY_HALF_SIZE))
        untried &= ~(1U << QUALITY_THREE_QUARTERS);
    for (enum quality_level own = QUALITY_SHADERS_50; own <= QUALITY_SHADERS_25; own++)
        if (quality_has_taken(quality, own))
            untried &= ~((1U << own) - 1);
    enum quality_level step = QUALITY_SHADERS_70;
    while (step < QUALITY_LEVEL_COUNT && !(untried >> step & 1))
        step++;
    take(quality, quality->taken | (untried & 1U << step));
    if (untried) {
        quality->unproven = step;
        quality->share_before = share;
    }
}

static void on_bad_window(struct quality *quality) {
    if (quality->unproven && quality->bad_windows == PROOF_WINDOWS) {
        unsigned step = 1U << quality->unproven;
        quality->unproven = QUALITY_FULL;
        if (share_shown(quality) < HELPFUL_GAIN * quality->share_before) {
            quality->useless |= step;
            quality->since_useless_ns = 0;
            take(quality, quality->taken & ~step);
            step_down(quality, quality->share_before);
        }
        return;
    }
    if (quality->bad_windows < BAD_WINDOWS &&
        !(quality->has_climbed && quality->since_climb_ns < TRIAL_NS))
        return;
    quality->failed_climbs =
        MIN_OF(quality->failed_climbs + quality->has_climbed, FAILED_CLIMBS_MAX);
    quality->has_climbed = false;
    step_down(quality, share_shown(quality));
}

static void on_good_window(struct quality *quality) {
    quality->unproven = QUALITY_FULL;
    /* A climb that has lasted shows that the load has changed, so the next climb need not wait
     * long. */
    if (quality->has_climbed &&
        quality->since_climb_ns >= (quality->taken ? TRIAL_NS : TRIAL_AT_THE_TOP_NS)) {
        quality->has_climbed = false;
        quality->failed_climbs = quality->taken ? quality->failed_climbs / 2 : 0;
    }
    if (quality->calm_ns >= FIRST_CLIMB_NS)
        quality->useless = 0;
    if (quality->taken && quality->calm_ns >= FIRST_CLIMB_NS << 2 * quality->failed_climbs) {
        take(quality, quality->taken & ~(1U << quality->level));
        quality->has_climbed = true;
        quality->since_climb_ns = 0;
    }
}

bool quality_observe(struct quality *quality, int64_t interval_ns, int missed) {
    struct tally *window = &quality->window;
    quality->window_ns += interval_ns;
    window->frames++;
    window->slots += 1 + missed;
    quality->late_frames += missed > 0;
    if (quality->window_ns < WINDOW_NS || window->frames < WINDOW_FRAMES_MIN)
        return false;

    bool is_bad = quality->late_frames > 1 && quality->late_frames * BAD_SHARE > window->frames;
    bool is_calm = quality->late_frames * CALM_SHARE < window->frames;
    quality->bad_windows = is_bad ? quality->bad_windows + 1 : 0;
    quality->bad = is_bad ? (struct tally){quality->bad.slots + window->slots,
                                           quality->bad.frames + window->frames}
                          : (struct tally){0};
    quality->calm_ns = is_calm ? quality->calm_ns + quality->window_ns : 0;
    quality->since_climb_ns += quality->window_ns;
    quality->since_useless_ns += quality->window_ns;
    quality->window_ns = quality->late_frames = 0;
    *window = (struct tally){0};

    unsigned before = quality->taken;
    if (is_bad)
        on_bad_window(quality);
    else
        on_good_window(quality);
    return quality->taken != before;
}

void quality_allow(struct quality *quality, unsigned allowed) {
    quality->allowed = allowed;
    if (quality->taken & ~allowed)
        take(quality, quality->taken & allowed);
}

bool quality_has_taken(const struct quality *quality, enum quality_level step) {
    return quality->taken >> step & 1;
}

int quality_shader_percent(const struct quality *quality) {
    return quality_has_taken(quality, QUALITY_SHADERS_25)   ? 25
           : quality_has_taken(quality, QUALITY_SHADERS_50) ? 50
           : quality_has_taken(quality, QUALITY_SHADERS_70) ? 70
                                                            : 100;
}

int quality_size_percent(const struct quality *quality) {
    return quality_has_taken(quality, QUALITY_HALF_SIZE)        ? 50
           : quality_has_taken(quality, QUALITY_THREE_QUARTERS) ? 75
                                                                : 100;
}

const char *quality_name(enum quality_level level) {
    static const char *const names[] = {"full",
                                        "shaders at 70%",
                                        "shaders at 50%",
                                        "shaders at 25%",
                                        "no anti-aliasing",
                                        "lean materials",
                                        "three-quarter size",
                                        "half size",
                                        "half rate"};
    return names[level];
}
