/* Plays the clips of the show. The show says which clip is on which face and since when, and this
 * module finds the frames for that. A clip has a stream only while it is on screen or comes next.
 */
#pragma once

#include "clips/conversions.h"
#include "clips/stream.h"
#include "scene/composition.h"

/* To start it, set conversions.library and leave the rest zero. */
struct clips {
    struct stream *streams;
    struct conversions conversions;
    struct stream_counts counts;
    bool is_on_screen,
        is_converted;               /* the last picture had a clip's frame; that came from a copy */
    struct problems sound_problems; /* they last until the content or the settings change */
    uint64_t sound_version;
    int64_t wake_ns;
};

void clips_clear(struct clips *clips);

void clips_configure(struct clips *clips, struct conversion_config config);

/* ---- For the library: see struct uploader ---- */

bool clips_prepare(struct clips *clips, const struct import_request *request,
                   const struct asset *asset, bool *is_ready, struct error *err);
void clips_forget(struct clips *clips, const struct asset *asset);

/* ---- For a frame. time_ns is on the show's clock. ---- */

/* Gives each face whose clip has started the frame that is due. Returns the time at which the first
 * of those frames ends, or NEVER_NS. */
int64_t clips_attach(struct clips *clips, struct composition *composition, int64_t time_ns);

/* The same, but it waits for those frames. Returns false if a clip cannot be played. */
bool clips_attach_exactly(struct clips *clips, struct composition *composition, int64_t time_ns,
                          struct error *err);

/* Plays the sound that goes with a composition, or none if that is NULL. show_zero_ns is the
 * monotonic time at which the show's clock read 0. */
void clips_sound(struct clips *clips, const struct composition *composition, int64_t show_zero_ns);

/* ---- For the loop ---- */

/* Returns whether a frame that was late has come, so that the screen has to be drawn again. */
bool clips_run(struct clips *clips, int64_t now_ns);
int64_t clips_wake_ns(const struct clips *clips);

/* Returns the picture of a clip whose stream has failed, or NULL. The stream is then gone. A clip
 * is not to blame if its file is being replaced, and its last frame then stays until the next
 * reload. */
const struct picture *clips_take_failure(struct clips *clips, bool is_copying, struct error *err);

/* For a reload: forgets the trouble with the sound, and tries again whatever has failed. */
void clips_try_again(struct clips *clips);

/* Adds the conversions that have failed, and any trouble with the sound. */
void clips_report(const struct clips *clips, struct problems *problems);
