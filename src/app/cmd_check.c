/* kmspin check: imports everything that the show could come to, and reports every problem. */
#include <stdio.h>

#include "app/commands.h"
#include "app/opening.h"
#include "app/settings.h"
#include "app/stage.h"
#include "base/clock.h"
#include "base/log.h"
#include "gpu/gpu.h"

static void finish_imports(struct library *library) {
    while (library_wake_ns(library) != NEVER_NS) {
        clock_wait(library_fd(library), library_wake_ns(library));
        library_run(library, clock_now_ns());
    }
}

static void print_model(const struct entry *entry) {
    const struct model *model = &entry->asset->model;
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s", entry->request.subject);
    text_make_printable(path);
    printf("%s: %u triangles, %u after simplifying; %u textures; %.1f MB of GPU memory\n", path,
           model->header.source_triangles, model->header.index_count / 3,
           model->header.texture_count, (double)model_gpu_bytes(model) / (1024 * 1024));
}

static void check_item(struct stage *stage, int item) {
    struct content *content = &stage->content;
    struct cast *cast = cast_create(stage->library, content->programme,
                                    &(struct visit){.item = item}, &stage->screens);
    finish_imports(stage->library);
    cast_report(cast, &content->problems);
    if (cast->model && cast->model->asset)
        print_model(cast->model);
    for (int i = 0; i < cast->act.picture_count; i++) {
        struct import_request request = import_request_face(
            programme_picture(content->programme, item, i), cast->act.config.fit, cast->detail_px);
        struct entry *entry = library_borrow(stage->library, &request);
        finish_imports(stage->library);
        library_report(entry, &content->problems);
        library_give_back(stage->library, entry);
    }
    cast_destroy(cast);
}

static void print_week(const struct schedule *schedule) {
    if (week_is_always_open(schedule))
        return;
    printf("opening hours, in %s:\n",
           schedule->timezone[0] ? schedule->timezone : "the system's time zone");
    for (int day = 0; day < 7; day++) {
        char line[256];
        week_describe_day(schedule, day, line, sizeof line);
        printf("  %s\n", line);
    }
    struct opening_hours hours = {0};
    opening_set_schedule(&hours, schedule);
    printf("now: %s\n", hours.why);
}

/* Models are cut to suit this machine's GPU, as they will be when they are shown. */
static void suit_screens(struct stage *stage) {
    struct screens screens = {{{1920, 1080, .antialias = true}}, 1, stage->screens.budget};
    struct error ignored;
    struct gpu *gpu = stage_has_models(stage) ? gpu_create_offscreen(&ignored) : NULL;
    if (gpu)
        screens.budget = model_budget_for(gpu_info(gpu)->renderer, gpu_info(gpu)->is_software);
    gpu_destroy(gpu);
    stage_set_screens(stage, &screens);
}

enum exit_status command_check(const struct options *options) {
    struct config config;
    struct problems mistakes = {0};
    settings_read(options, &config, &mistakes);
    struct stage *stage = stage_create(options, NULL);
    struct content *content = &stage->content;
    stage_load(stage, &config, true);
    finish_imports(stage->library);
    content_finish(content);
    suit_screens(stage);
    for (int item = 0; item < programme_playlist(content->programme).count; item++)
        check_item(stage, item);
    settings_finish(options, &config);
    print_week(&config.schedule);

    int mistake_count = log_problems(&mistakes) + log_problems(&content->mistakes);
    int problem_count = log_problems(&content->problems);
    problems_clear(&mistakes);
    stage_destroy(stage);
    if (mistake_count + problem_count == 0)
        puts("no problems found");
    return mistake_count ? EXIT_BAD_USAGE : problem_count ? EXIT_FAILED : EXIT_DONE;
}
