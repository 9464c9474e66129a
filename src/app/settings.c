#include "app/settings.h"

#include <errno.h>

#include "base/log.h"

const char *settings_path(const struct options *options) {
    return options->config_path ? options->config_path : KMSPIN_SYSCONFDIR "/kmspin/kmspin.conf";
}

bool settings_check_arguments(const struct options *options) {
    struct config scratch;
    config_set_defaults(&scratch);
    bool ok = true;
    for (int i = 0; i < options->set_count; i++) {
        struct error err;
        if (!config_apply_argument(&scratch, options->sets[i], &err)) {
            log_error("%s", err.text);
            ok = false;
        }
    }
    return ok;
}

void settings_finish(const struct options *options, struct config *config) {
    struct error ignored;
    for (int i = 0; i < options->set_count; i++)
        config_apply_argument(config, options->sets[i], &ignored);
    config_finish(config);
}

bool settings_read(const struct options *options, struct config *config,
                   struct problems *problems) {
    config_set_defaults(config);
    struct error err;
    bool ok = config_apply_file(config, settings_path(options), problems, &err) ||
              (err.code == ENOENT && !options->config_path);
    if (!ok)
        problems_add(problems, "%s", err.text);
    return ok;
}

bool settings_load_strictly(const struct options *options, struct config *config) {
    struct problems problems = {0};
    settings_read(options, config, &problems);
    settings_finish(options, config);
    bool ok = log_problems(&problems) == 0;
    problems_clear(&problems);
    return ok;
}
