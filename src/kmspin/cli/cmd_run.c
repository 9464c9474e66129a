/* kmspin run: the service, which is in daemon/. */
#include "cli/commands.h"
#include "daemon/loop.h"

enum exit_status command_run(const struct options *options) {
    static const enum exit_status statuses[] = {
        [LOOP_DONE] = EXIT_DONE, [LOOP_FAILED] = EXIT_FAILED, [LOOP_BAD_SETTINGS] = EXIT_BAD_USAGE};
    return statuses[loop_run(
        &(struct run_options){options->settings, options->frames, options->no_wait})];
}
