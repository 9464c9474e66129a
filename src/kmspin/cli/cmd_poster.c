/* kmspin poster: shows the stored first frame and leaves it on screen, for an initramfs. */
#include "base/log.h"
#include "cli/commands.h"
#include "daemon/poster.h"
#include "daemon/power.h"

struct job {
    struct posters posters;
    struct settings settings;
    struct content content;
};

static void offer_poster(void *context, const struct kms_route *route,
                         const struct viewport *viewport, poster_fn *show, void *output) {
    struct job *job = context;
    posters_offer(&job->posters, (struct poster_subject){&job->settings.item, &job->content}, route,
                  viewport, show, output);
}

enum exit_status command_poster(const struct options *options) {
    struct job job = {0};
    /* The service reports any mistakes in the settings. */
    settings_load(&options->settings, &job.settings, NULL);
    settings_find_content(&options->settings, &job.settings, &job.content);

    struct error err;
    if (power_may_be_off(&job.settings.device.schedule))
        error_set(&err, "it may be outside the opening hours");
    else if (display_leave_posters(&job.settings.device.display,
                                   &(struct painter){&job, .offer_poster = offer_poster}, &err))
        return EXIT_DONE;
    log_info("no poster: %s", err.text);
    return EXIT_FAILED;
}
