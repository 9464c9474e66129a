#include "cli/preview.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/preview_file.h"

#define FRAME_MS 40 /* a GIF counts in hundredths of a second */
#define FRAME_NS (FRAME_MS * NS_PER_MS)
#define LOOP_MAX_S 120

static int count_frames(const struct options *options, const struct show *show) {
    int64_t length_ns = options->length_ns ? options->length_ns : show_loop_ns(show);
    if (!options->length_ns && length_ns > LOOP_MAX_S * NS_PER_S) {
        log_info("one loop lasts %.0f s, so only the first %d s are drawn; use --seconds for more",
                 (double)length_ns / NS_PER_S, LOOP_MAX_S);
        length_ns = LOOP_MAX_S * NS_PER_S;
    }
    return (int)MAX_OF((length_ns + FRAME_NS / 2) / FRAME_NS, 1);
}

/* On a terminal, progress overwrites one line. Elsewhere a line is logged for every 10%. */
static void tell_progress(const char *path, int done, int count) {
    bool is_terminal = isatty(STDERR_FILENO);
    int steps = is_terminal ? 100 : 10;
    if (done * steps / count == (done - 1) * steps / count)
        return;
    if (is_terminal)
        fprintf(stderr, "\rkmspin: %d%% of %d frames%s", done * 100 / count, count,
                done == count ? "\n" : "");
    else
        log_info("%s: %d%% of %d frames", path, done * 100 / count, count);
}

bool preview_write(const struct options *options, const struct offline_show *offline,
                   struct offline_drawer *drawer, struct image *frame, struct error *err) {
    struct show *show = offline->show;
    struct preview_file *file =
        preview_file_start(options->operand, frame->width_px, frame->height_px, err);
    if (!file)
        return false;
    /* A frame is written only when the next frame differs, so a pause becomes one long frame. */
    int count = count_frames(options, show), duration_ms = 0;
    bool is_taken = true;
    for (int i = 0; is_taken && i < count; i++, duration_ms += FRAME_MS) {
        int64_t time_ns = options->time_ns + i * FRAME_NS;
        if (show_step(show, time_ns, offline->waiter) || i == 0 ||
            drawer->instruments.pattern == PATTERN_MOTION) {
            is_taken = i == 0 || preview_file_add(file, frame, duration_ms);
            duration_ms = 0;
            if (!offline_drawer_draw(drawer, show, time_ns, frame, err)) {
                preview_file_abandon(file);
                return false;
            }
        }
        tell_progress(options->operand, i + 1, count);
    }
    preview_file_add(file, frame, duration_ms);
    return preview_file_finish(file, err);
}
