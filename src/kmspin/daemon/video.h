/* Keeps the show and its clips in step: what has failed, what has to wait for its conversion, and
 * what the owner is told of that. */
#pragma once

#include "clips/clips.h"
#include "control/json.h"
#include "show/show.h"

/* To start it, set clips.conversions.library and leave the rest zero. */
struct video {
    struct clips clips;
    struct problems problems;
    uint64_t problems_version;
    uint64_t postponed_hash; /* of the clips that the show was last told to leave out */
};

void video_clear(struct video *video);

/* Call the first before show_run(), and the second after it. The second returns whether the screen
 * has to be drawn again. */
void video_configure(struct video *video, const struct show *show, enum convert_config convert);
bool video_run(struct video *video, struct show *show, bool is_copying, int64_t now_ns);

/* For the status. */
void video_describe(const struct video *video, json_object *out);

/* Writes a line for the notice if the clip in front stands still until it has been converted, and
 * otherwise an empty line. */
void video_explain_wait(const struct video *video, const char *path_in_front, char *out,
                        size_t size);
