#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/shader_trial.h"
#include "flat/shader.h"
#include "settings/load.h"

static const struct command commands[] = {
    {"run", NULL, TAKES_CONTENT | TAKES_FRAMES | TAKES_NO_WAIT, "show it fullscreen (the default)",
     command_run},
    {"render", "OUT.png",
     TAKES_CONTENT | TAKES_SIZE | TAKES_TIME | TAKES_SECONDS | TAKES_DATE | TAKES_GOTO,
     "draw one frame, with no display; or a loop, as OUT.gif or OUT.webp", command_render},
    {"check", NULL, TAKES_CONTENT | TAKES_DATE | TAKES_SELF_CONTAINED,
     "load the settings and content; report every problem", command_check},
    {"displays", NULL, TAKES_JSON,
     "list graphics devices, connectors and modes, and which are chosen", command_displays},
    {"selftest", NULL, TAKES_JSON | TAKES_FORMAT, "pass or fail this board's graphics stack",
     command_selftest},
    {"burn-in", NULL, TAKES_JSON | TAKES_FORMAT | TAKES_SECONDS,
     "load the GPU for a long time, and pass or fail the board", command_burn_in},
    {"bench", NULL, TAKES_JSON, "measure start time and frame rate on this board", command_bench},
    {"poster", NULL, TAKES_CONTENT, "leave the kept first frame on screen, from an initramfs",
     command_poster},
    {"status", NULL, TAKES_JSON, "ask the running service how it is doing", command_status},
    {"report", NULL, 0, "gather versions, displays, status and the log for a bug report",
     command_report},
    {"screenshot", "OUT.png", TAKES_CONNECTOR, "save what the running service shows",
     command_screenshot},
    {"reload", NULL, 0, "have the running service read its settings and content again",
     command_reload},
    {"next", NULL, TAKES_PICTURE, "skip to the playlist's next item", command_next},
    {"previous", NULL, TAKES_PICTURE, "go back by one picture or model", command_previous},
    {"goto", "NAME", 0, "go to a file or a folder of the content", command_goto},
    {"display", "on|off|auto", 0, "override the opening hours", command_display},
    {0},
};

static enum exit_status dispatch(int argc, char **argv, struct options *options) {
    struct error err;
    bool parsed = options_parse(argc, argv, commands, options, &err);
    log_start(options->verbose ? LEVEL_DEBUG : LEVEL_INFO);
    if (!parsed) {
        log_error("%s; see 'kmspin --help'", err.text);
        return EXIT_BAD_USAGE;
    }
    if (options->help)
        options_print_help(commands);
    else if (options->version)
        puts("kmspin " KMSPIN_VERSION);
    else
        return settings_check_arguments(&options->settings) ? options->command->run(options)
                                                            : EXIT_BAD_USAGE;
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], SHADER_TRIAL_ARGUMENT) == 0)
        return shader_trial_run();
    struct options options;
    enum exit_status status = dispatch(argc, argv, &options);
    options_free(&options);
    if (fflush(stdout) != 0) {
        log_error("cannot write the result: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return (int)status;
}
