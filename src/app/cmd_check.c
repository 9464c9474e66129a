#include <stdio.h>

#include "app/commands.h"
#include "app/settings.h"
#include "app/stage.h"

enum exit_status command_check(const struct options *options) {
    struct config config;
    bool settings_ok = settings_load_strictly(options, &config);
    struct stage *stage = stage_create(options, NULL);
    stage_load(stage, &config);
    stage_finish_loading(stage);
    bool content_ok = stage_problems(stage)->count == 0;
    stage_destroy(stage);
    if (settings_ok && content_ok)
        puts("no problems found");
    return !settings_ok ? EXIT_BAD_USAGE : content_ok ? EXIT_DONE : EXIT_FAILED;
}
