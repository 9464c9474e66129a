#include "video/survey.h"

#include <time.h>

#include "base/color.h"
#include "picture/backing_greys.h"

#define MEASURED_FOR_NS (NS_PER_S / 4) /* of the processor's time */
#define MEASURED_FRAMES_MIN 4
#define LOAD_MAX_PERCENT 1'000'000
#define BACKING_CHOSEN_BY_NS (2 * NS_PER_S)
#define NEAR_BUDGET_PX (8 * 1920 * 1080)
#define TYPICAL_SPREAD 64 /* between the darkest and the brightest of a frame's pixels */

static bool go_towards(struct reader *reader, int64_t time_ns, int64_t budget_px,
                       struct error *err) {
    const AVFrame *frame = reader->frame;
    if (frame->data[0] && reader->start_ns <= time_ns && time_ns < reader->end_ns)
        return true;
    enum step step = reader_approach(reader, time_ns, err) ? STEP_FRAME : STEP_FAILED;
    while (step == STEP_FRAME && reader->end_ns <= time_ns && budget_px > 0) {
        step = reader_next(reader, err);
        budget_px -= (int64_t)frame->width * frame->height;
    }
    return step != STEP_FAILED;
}

bool survey_go_to(struct reader *reader, int64_t time_ns, struct error *err) {
    return go_towards(reader, time_ns, INT64_MAX, err);
}

bool survey_go_near(struct reader *reader, int64_t time_ns, struct error *err) {
    return go_towards(reader, time_ns, NEAR_BUDGET_PX, err);
}

/* How many of the current frame's opaque pixels have each brightness, and how many are clear. */
struct histogram {
    int64_t counts[256], opaque, clear;
};

static bool count_pixels(const struct reader *reader, struct histogram *histogram,
                         struct error *err) {
    static struct shaper *shaper;
    shaper = shaper ? shaper : shaper_create((struct size){0}, &(struct clip_traits){0});
    const AVFrame *rgba = shaper_to_rgba(shaper, reader, err);
    *histogram = (struct histogram){0};
    for (int y = 0; rgba && y < rgba->height; y++) {
        const uint8_t *pixel = rgba->data[0] + (ptrdiff_t)y * rgba->linesize[0];
        for (int x = 0; x < rgba->width; x++, pixel += 4) {
            bool is_opaque = pixel[3] >= 128;
            histogram->counts[(int)rgb_brightness((struct rgb){pixel[0], pixel[1], pixel[2]})] +=
                is_opaque;
            ++*(is_opaque ? &histogram->opaque : &histogram->clear);
        }
    }
    return rgba;
}

/* The darkest and the brightest hundredth do not count. A cut-out stands out from its backing. */
static int spread_of(const struct histogram *histogram) {
    int64_t margin = (histogram->opaque + histogram->clear) / 100, below = 0;
    int spread = 0;
    for (int value = 0; value < 256; value++) {
        below += histogram->counts[value];
        spread += below > margin && histogram->opaque - below > margin;
    }
    return histogram->opaque > margin && histogram->clear > margin ? TYPICAL_SPREAD : spread;
}

bool survey_find_typical(struct reader *reader, struct error *err) {
    static const int percents[] = {0, 10, 25, 50, 90};
    int64_t best_ns = 0;
    for (int i = 0, best = 0; i < COUNT_OF(percents) && best < TYPICAL_SPREAD; i++) {
        struct histogram histogram;
        int64_t time_ns = reader->facts.length_ns * percents[i] / 100;
        if (!survey_go_to(reader, time_ns, err) || !count_pixels(reader, &histogram, err))
            return false;
        best_ns = spread_of(&histogram) > best ? time_ns : best_ns;
        best = MAX_OF(best, spread_of(&histogram));
    }
    return survey_go_to(reader, best_ns, err);
}

bool survey_choose_backing(struct reader *reader, uint32_t *backing, struct error *err) {
    *backing = BACKING_DARK;
    if (!frame_is_artwork(reader->frame))
        return true;
    struct histogram first, later;
    if (!count_pixels(reader, &first, err) ||
        !survey_go_to(reader, MIN_OF(reader->facts.length_ns * 3 / 4, BACKING_CHOSEN_BY_NS), err) ||
        !count_pixels(reader, &later, err))
        return false;
    if (first.clear || later.clear)
        *backing = backing_for_marks(later.opaque ? later.counts : first.counts);
    return true;
}

static int64_t processor_ns(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * NS_PER_S + used.tv_nsec;
}

bool survey_measure_load(struct reader *reader, struct shaper *shaper, uint8_t *planes,
                         int32_t *load_percent, struct error *err) {
    int64_t began_ns = processor_ns(), from_ns = reader->end_ns, spent_ns = 0;
    enum step step = STEP_FRAME;
    for (int count = 0;
         step == STEP_FRAME && (count < MEASURED_FRAMES_MIN || spent_ns < MEASURED_FOR_NS);
         count++) {
        if ((step = reader_next(reader, err)) == STEP_FRAME &&
            !shaper_run(shaper, reader, planes, &(struct clip_news){0}, err))
            return false;
        spent_ns = processor_ns() - began_ns;
    }
    int64_t played_ns = reader->end_ns - from_ns;
    *load_percent =
        played_ns > 0 ? (int32_t)MIN_OF(100 * spent_ns / played_ns, LOAD_MAX_PERCENT) : 0;
    return step != STEP_FAILED;
}
