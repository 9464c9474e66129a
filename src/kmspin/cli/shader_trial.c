#include "cli/shader_trial.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "render/capture.h"
#include "render/shader_picture.h"

#define VIEW_PX 8 /* the picture is shown so small that reading it back costs nothing */
#define FIRST_SIDE_PX 32
#define LARGEST_SIDE_PX 1024
/* Lighting is never drawn smaller, so it need only be known whether it is far too heavy. */
#define LIGHTING_SIDE_PX 64
#define MEASURABLE_NS (4 * NS_PER_MS)
#define HEAVIEST_NS (50 * NS_PER_MS) /* for SHADER_LEAST_PIXELS */
#define INHERITED_FDS_MAX 1024
/* It shows wherever the GPU has drawn nothing. */
#define UNLIKELY_COLOR 0x03fb07

struct trial {
    struct gpu *gpu;
    struct renderer *renderer;
    struct picture *picture;
    struct shader_verdict verdict;
};

/* A software renderer's time on the clock would depend on how busy the board is. */
static int64_t spent_ns(const struct trial *trial) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return gpu_info(trial->gpu)->is_software
               ? (used.tv_sec * NS_PER_S + used.tv_nsec) / MAX_OF(sysconf(_SC_NPROCESSORS_ONLN), 1)
               : clock_now_ns();
}

static struct composition compose(const struct picture *picture) {
    struct composition composition = {
        .scenes[0] = {.look.background = rgb_from_hex(UNLIKELY_COLOR), .object = OBJECT_NONE}};
    struct scene *scene = &composition.scenes[0];
    if (!picture->traits.shader.is_lighting) {
        composition.notice = (struct overlay){picture, 0, {0, 0, VIEW_PX, VIEW_PX}};
        return composition;
    }
    scene->object = OBJECT_CUBE;
    scene->lighting = picture;
    scene->look.camera.at.z = 4;
    scene->look.fov_deg = 35; /* so that one face fills the view */
    return composition;
}

static bool has_drawn(const struct image *image) {
    const uint8_t unlikely[] = {UNLIKELY_COLOR >> 16, UNLIKELY_COLOR >> 8 & 255,
                                UNLIKELY_COLOR & 255};
    for (size_t i = 0; i < (size_t)image->width_px * (size_t)image->height_px; i++)
        if (memcmp(image->pixels + 4 * i, unlikely, sizeof unlikely) != 0)
            return true;
    return false;
}

/* Returns the time that it took, or -1 after a failure. */
static int64_t draw(struct trial *trial, int side_px, int64_t time_ns) {
    struct shader_verdict *verdict = &trial->verdict;
    struct picture *picture = trial->picture;
    picture->width_px = picture->height_px = side_px;
    struct composition composition = compose(picture);
    int view_px = picture->traits.shader.is_lighting ? MAX_OF(side_px, VIEW_PX) : VIEW_PX;
    uint8_t pixels[4 * LIGHTING_SIDE_PX * LIGHTING_SIDE_PX];
    struct image image = {view_px, view_px, pixels};
    /* The edges' program goes into the driver's cache for the player. llvmpipe would make it again
     * for the display's pixel format. */
    struct viewport viewport = {view_px, view_px, .antialias = !gpu_info(trial->gpu)->is_software};
    int64_t start_ns = spent_ns(trial);
    bool ok = capture_frame(trial->gpu, trial->renderer, &composition, &viewport, time_ns, &image,
                            &verdict->error);
    int64_t taken_ns = spent_ns(trial) - start_ns;
    verdict->is_harmful = gpu_is_lost(trial->gpu);
    /* Some drivers compile at the first draw, and leave out a draw that they cannot compile. */
    if (ok && !has_drawn(&image) && !strstr(picture->shader, "discard"))
        ok = error_set(&verdict->error, "this GPU does not draw it, as it is too long or too heavy "
                                        "for it; use a simpler shader");
    return ok && !verdict->is_harmful ? taken_ns : -1;
}

/* The player's own frames share the GPU, so the quickest of several tries counts. */
static int64_t draw_best(struct trial *trial, int side_px, int64_t time_ns) {
    int64_t best_ns = INT64_MAX;
    for (int i = 0; i < 2 && best_ns >= 0; i++) {
        int64_t taken_ns = draw(trial, side_px, time_ns);
        best_ns = MIN_OF(best_ns, taken_ns);
    }
    return best_ns;
}

static void measure(struct trial *trial) {
    int64_t idle_ns = draw(trial, 1, 0) < 0 ? -1 : draw_best(trial, 1, 0), taken_ns = idle_ns;
    int side_px = FIRST_SIDE_PX / 2,
        largest_px = trial->picture->traits.shader.is_lighting ? LIGHTING_SIDE_PX : LARGEST_SIDE_PX;
    while (taken_ns >= 0 && taken_ns - idle_ns < MEASURABLE_NS && side_px < largest_px)
        taken_ns = draw_best(trial, side_px *= 2, 2 * NS_PER_S);
    int64_t later_ns = taken_ns < 0 ? -1 : draw_best(trial, side_px, 20 * NS_PER_S);
    if (later_ns < 0)
        return;
    double ns_per_pixel = (double)(MAX_OF(taken_ns, later_ns) - idle_ns) / side_px / side_px;
    trial->verdict.cost.ns_per_pixel = fmax(ns_per_pixel, 0);
    trial->verdict.is_harmful = ns_per_pixel * SHADER_LEAST_PIXELS > HEAVIEST_NS;
}

/* If memory runs out, the kernel should choose this process and not the player. The GL driver may
 * have opened the graphics device without O_CLOEXEC. */
static void keep_apart(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (int fd = STDERR_FILENO + 1; fd < INHERITED_FDS_MAX; fd++)
        close(fd);
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    file_write_all(score, "1000", 4);
    file_close(&score);
}

int shader_trial_run(void) {
    keep_apart();
    struct error ignored;
    struct asset *asset = asset_map(STDIN_FILENO, FLAT_PICTURE, &ignored);
    struct gpu *gpu = asset && asset->picture.shader ? gpu_create_offscreen(&ignored) : NULL;
    bool has_answered = false;
    if (gpu) {
        struct trial trial = {gpu, renderer_create(), &asset->picture,
                              .verdict.cost.renderer_hash = shader_renderer_hash()};
        measure(&trial);
        has_answered = file_write_all(STDOUT_FILENO, &trial.verdict, sizeof trial.verdict);
        renderer_destroy(trial.renderer);
    }
    gpu_destroy(gpu);
    asset_destroy(asset);
    return !has_answered;
}
