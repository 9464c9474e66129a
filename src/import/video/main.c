/* kmspin-video: everything that needs FFmpeg. Only kmspin and kmspin-import run it. flat/clip.h
 * describes the commands "probe", "play" and "convert". Any other command line is an import request
 * for a face, which kmspin-import has passed on. */
#include <libavutil/log.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "files/import_run.h"
#include "files/limits.h"
#include "video/commands.h"
#include "video/control.h"
#include "video/movie.h"
#include "video/sandbox.h"

static int obey(bool (*command)(const struct clip_order *order, struct error *err)) {
    static struct clip_order order;
    struct error err;
    if (!control_read_order(&order, &err) || !command(&order, &err)) {
        control_report_failure(&err);
        sandbox_exit(1);
    }
    sandbox_exit(0);
}

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "", *cache;
    bool is_play = argc == 2 && strcmp(command, "play") == 0;
    limits_apply(is_play ? CLIP_SOUND_FD : STDERR_FILENO);
    signal(SIGPIPE, SIG_DFL);
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(movie_hear_log);
    if (is_play)
        return obey(video_play);
    if (argc == 2 && strcmp(command, "convert") == 0)
        return obey(video_convert);
    if (argc == 3 && strcmp(command, "probe") == 0)
        return video_probe(argv[2]);
    struct import_request request;
    if (import_request_read(argc, argv, &request, &cache) && import_request_is_face(&request))
        return import_run(video_import_face, &request, cache, NULL);
    fputs(VIDEO_HELPER_NAME " is run by kmspin; try 'kmspin check FILE'\n", stderr);
    return 2;
}
