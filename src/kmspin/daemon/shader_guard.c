#include "daemon/shader_guard.h"

#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "loader/shader_record.h"

#define HANG_S 20 /* which is less than the service's watchdog */
/* The kernels of some GPUs reset a job that hangs, and do not tell the context. All that shows is
 * that frame after frame is very late. */
#define CRAWL_LATE_NS (100 * NS_PER_MS)
#define CRAWL_FRAMES 60

/* For the signal handler. */
static struct shader_suspect suspects[SHADER_USES_MAX];
static volatile sig_atomic_t suspect_count;

static void blame_and_die(int number) {
    static const char line[] = "kmspin: the GPU hung or crashed while it drew a shader; a shader "
                               "that does so twice is left out\n";
    if (suspect_count > 0)
        file_write_all(STDERR_FILENO, line, sizeof line - 1);
    for (int i = 0; i < suspect_count; i++)
        shader_record_blame(&suspects[i], HARM_SUSPECTED);
    raise(number);
}

static void catch_deaths(void) {
    static const int numbers[] = {SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    static bool is_done;
    const struct sigaction action = {.sa_handler = blame_and_die, .sa_flags = (int)SA_RESETHAND};
    for (int i = 0; !is_done && i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, NULL);
    is_done = true;
}

void shader_guard_arm(struct shader_guard *guard, const struct draw_list *list) {
    suspect_count = 0;
    guard->count = draw_list_find_shaders(list, true, guard->shaders);
    if (guard->count == 0)
        return;
    for (int i = 0; i < guard->count; i++) {
        const struct shader_traits *traits = &guard->shaders[i].picture->traits.shader;
        if (suspects[i].record_key != traits->record_key ||
            suspects[i].text_hash != traits->text_hash)
            shader_record_suspect(traits, &suspects[i]);
    }
    suspect_count = guard->count;
    guard->is_armed = true;
    catch_deaths();
    alarm(HANG_S);
}

void shader_guard_forget(struct shader_guard *guard, const void *part) {
    for (int i = guard->count; i-- > 0;)
        if (guard->shaders[i].picture == part)
            guard->shaders[i] = guard->shaders[--guard->count];
}

/* A software renderer may be that slow by itself, and so may a shader that must not be shrunk. */
static bool is_crawling(struct shader_guard *guard, const struct display_report *display) {
    const struct output *output = display->output_count > 0 ? display->outputs[0] : NULL;
    if (!output || output->stats.interval_count == guard->seen_intervals)
        return false;
    bool is_late = guard->count > 0 && output->may_adapt && display->gpu &&
                   !gpu_info(display->gpu)->is_software &&
                   frame_stats_interval_ns(&output->stats, 0) >
                       output->clock.period_ns * output->clock.divisor + CRAWL_LATE_NS;
    guard->seen_intervals = output->stats.interval_count;
    guard->crawling_frames = is_late ? guard->crawling_frames + 1 : 0;
    return guard->crawling_frames >= CRAWL_FRAMES;
}

bool shader_guard_run(struct shader_guard *guard, struct show *show,
                      const struct display_report *display) {
    suspect_count = 0;
    if (guard->is_armed)
        alarm(0);
    bool has_lost_gpu = guard->has_lost_gpu, crawls = is_crawling(guard, display),
         has_taken = false;
    guard->is_armed = guard->has_lost_gpu = false;
    while ((has_lost_gpu || crawls) && guard->count > 0) {
        const struct picture *picture = guard->shaders[--guard->count].picture;
        struct shader_suspect suspect;
        shader_record_suspect(&picture->traits.shader, &suspect);
        shader_record_blame(&suspect, crawls ? HARM_CERTAIN : HARM_SUSPECTED);
        if (crawls || shader_record_read(&picture->traits.shader).is_banned)
            has_taken |=
                show_reject(show, picture, &(struct error){.text = SHADER_HARM}, clock_now_ns());
        guard->crawling_frames = 0;
    }
    return has_taken;
}
