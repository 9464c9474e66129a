#include "display/frame_stats.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"

void frame_stats_add(struct frame_stats *stats, int64_t interval_ns, int missed) {
    stats->missed += (uint64_t)missed;
    stats->intervals_us[stats->interval_count++ % FRAME_STATS_WINDOW] =
        (uint32_t)CLAMP_TO(interval_ns / NS_PER_US, 1, UINT32_MAX);
}

int64_t frame_stats_interval_ns(const struct frame_stats *stats, int age) {
    if (!stats || (uint64_t)age >= MIN_OF(stats->interval_count, FRAME_STATS_WINDOW))
        return 0;
    return NS_PER_US *
           stats->intervals_us[(stats->interval_count - 1 - (uint64_t)age) % FRAME_STATS_WINDOW];
}

static int ascending(const void *a, const void *b) {
    uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

static double percentile_ms(const uint32_t *sorted, size_t count, size_t percent) {
    size_t rank = (count * percent + 99) / 100;
    return sorted[rank - 1] / 1e3;
}

struct frame_summary frame_stats_summary(const struct frame_stats *stats) {
    size_t count = (size_t)MIN_OF(stats->interval_count, FRAME_STATS_WINDOW);
    if (count == 0)
        return (struct frame_summary){0};
    uint32_t sorted[FRAME_STATS_WINDOW];
    memcpy(sorted, stats->intervals_us, sizeof sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double total_us = 0;
    for (size_t i = 0; i < count; i++)
        total_us += sorted[i];
    return (struct frame_summary){1e6 * (double)count / total_us, percentile_ms(sorted, count, 50),
                                  percentile_ms(sorted, count, 95),
                                  percentile_ms(sorted, count, 99),
                                  percentile_ms(sorted, count, 100)};
}
