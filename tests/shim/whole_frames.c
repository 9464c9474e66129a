/* usage: whole-frames SECONDS STEP CONTENT [RENDERER]
 * Plays so much of a show at 1080p, in steps of so many seconds, with kmspin's own engine, renderer
 * and swap chain. It runs on a board's GL driver under Mesa's drm-shim, which SHIM_DRIVER names.
 * Given that driver's name for its renderer, it draws the same frames in software instead, to count
 * their fragments. Each frame starts with the line "begin", and ends with the line
 *
 *     frame SECONDS JOBS BYTES_THAT_THOSE_NAME PEAK_BYTES_SINCE_THE_LAST
 */
#include <drm_fourcc.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/offline_show.h"
#include "clips/clips.h"
#include "display/output.h"
#include "render/renderer.h"
#include "shim/counts.h"

#define WIDTH_PX 1920
#define HEIGHT_PX 1080
#define BUFFER_COUNT 3 /* as once kmspin draws ahead */
#define UPLOAD_STEP_BYTES ((size_t)512 * 1024)

static struct gpu *gpu;
static struct renderer *renderer;
static struct offline_show offline;
static struct clips clips;
static struct draw_list list;
static struct error trouble;
static bool is_multisampled;

static void need(bool ok) {
    if (ok)
        return;
    printf("failed: %s\n", trouble.text);
    _exit(1);
}

static bool upload(void *, const struct import_request *request, const struct asset *asset,
                   bool *is_done, struct error *) {
    struct look look;
    struct upload step = {UPLOAD_STEP_BYTES,
                          show_detail_px(offline.show),
                          show_look_for(offline.show, request, &look) ? &look : NULL,
                          gpu,
                          is_multisampled,
                          .is_done = true};
    bool ok = !gpu || renderer_upload(renderer, asset, &step);
    trouble = step.failure.error;
    need(ok);
    *is_done = step.is_done;
    return true;
}

static void forget(void *, const struct asset *asset) {
    clips_forget(&clips, asset);
    renderer_forget(renderer, asset);
}

static bool draw(void *, struct error *err) {
    struct draw_failure failure;
    bool ok = renderer_draw(renderer, &list, &failure);
    *err = failure.error;
    return ok;
}

static void draw_for_display(void) {
    static struct gpu_surface *surface;
    static struct scanout_buffer held[BUFFER_COUNT];
    static int count;
    if (!surface)
        surface = gpu_surface_create(
            gpu, (struct surface_spec){WIDTH_PX, HEIGHT_PX, is_multisampled}, NULL, 0, &trouble);
    struct scanout_buffer *oldest = &held[count++ % BUFFER_COUNT];
    if (oldest->token)
        gpu_surface_release(surface, oldest->token);
    need(surface && gpu_surface_begin(surface, &trouble) && draw(NULL, &trouble) &&
         gpu_surface_finish(surface, oldest, &trouble));
}

static void draw_in_memory(bool has_depth) {
    static uint8_t pixels[HEIGHT_PX][WIDTH_PX][4];
    need(gpu_capture(gpu, &(struct image){WIDTH_PX, HEIGHT_PX, **pixels}, has_depth, draw, NULL,
                     &trouble));
}

static struct gpu *start_gpu(bool is_software, bool has_depth) {
    if (is_software) {
        draws_count_fragments();
        return gpu_create_offscreen(&trouble);
    }
    return gpu_create_for_device(&(struct gpu_request){open("/dev/dri/renderD128", O_RDWR),
                                                       &(uint32_t){DRM_FORMAT_XRGB8888}, 1, true,
                                                       .with_depth = has_depth},
                                 &trouble);
}

/* Returns whether there is a frame to draw. */
static bool play_until(int64_t time_ns) {
    bool changed = show_step(offline.show, time_ns, offline.waiter);
    for (int64_t wake_ns; (wake_ns = library_wake_ns(offline.library)) != NEVER_NS;)
        changed |= show_run(offline.show, offline.waiter.wait(offline.waiter.context, wake_ns));
    return changed || time_ns == 0 || show_report(offline.show).has_clip;
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    bool is_software = argc > 4;
    setvbuf(stdout, NULL, _IONBF, 0); /* to stay in step with what the driver prints */
    unsetenv("LD_PRELOAD");           /* the helper is the host's */
    log_start(LEVEL_WARNING);
    struct options options = {
        .settings = {.path = "/dev/null", .content = argv[3][0] ? argv[3] : NULL}};
    struct settings settings;
    struct content content;
    settings_load_strictly(&options.settings, &settings);
    settings_find_content(&options.settings, &settings, &content);
    renderer = renderer_create();
    offline = offline_show_start(&options, &settings, &content,
                                 &(struct uploader){.upload = upload, forget});
    struct screens screens = {{offline_viewport(&settings, WIDTH_PX, HEIGHT_PX)}, .count = 1};
    show_set_screens(offline.show, &screens);
    show_await_playlist(offline.show, offline.waiter);

    bool has_depth = show_report(offline.show).has_models;
    need((gpu = start_gpu(is_software, has_depth)));
    is_multisampled = output_multisamples(
        &(struct output){.has_depth = has_depth, .route.config.antialias = TOGGLE_AUTO},
        gpu_info(gpu), false);
    kernel_start();
    draws_start();
    const char *name = is_software ? argv[4] : gpu_info(gpu)->renderer;
    printf("renderer %s\n", name);
    screens.budget = gpu_budget_for(name, false);
    show_set_screens(offline.show, &screens);
    show_seek(offline.show, 0, offline.waiter);

    int64_t end_ns = llround(strtod(argv[1], NULL) * NS_PER_S);
    for (int64_t time_ns = 0; time_ns <= end_ns;
         time_ns += llround(strtod(argv[2], NULL) * NS_PER_S)) {
        if (!play_until(time_ns))
            continue;
        struct composition composition;
        show_compose(offline.show, screens.viewports, &composition);
        need(clips_attach_exactly(&clips, &composition, time_ns, &trouble));
        scene_build(&composition, screens.viewports, time_ns, &list);
        puts("begin");
        kernel_begin_frame();
        if (is_software)
            draw_in_memory(has_depth);
        else
            draw_for_display();
        printf("frame %g", (double)time_ns / NS_PER_S);
        kernel_end_frame();
    }
    _exit(offline_show_log_problems(&offline) > 0); /* lima's shim hangs in an orderly shutdown */
}
