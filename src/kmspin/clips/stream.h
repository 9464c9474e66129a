/* The frames of one clip, from the helper that decodes them a little ahead of the screen. */
#pragma once

#include "clips/process.h"
#include "flat/picture.h"

struct stream_counts {
    uint64_t shown, dropped; /* frames */
};

/* It is read-only outside stream.c, apart from the three fields after picture. */
struct stream {
    const struct picture *picture; /* the clip's first frame, by which it is known */
    struct stream *next;
    bool is_in_use;   /* the library is no longer waiting for its first frame */
    bool is_outdated; /* it has failed because its file is changing, and keeps its last frame */
    struct clip_order order;
    struct process process;
    int ring_fd;
    const uint8_t *ring;

    struct clip_news news[CLIP_RING_FRAMES]; /* of the frames in the ring */
    int64_t received;
    struct clip_wishes wishes, sent_wishes; /* wishes.released is the current frame's number */
    struct clip_frame frame;                /* the current frame */
    int64_t frame_number;                   /* which frame has been filled in */

    int64_t clip_ns;       /* the clip's time when it was last shown, or -1 */
    int64_t shift_ns;      /* the whole loops by which the stream's time is ahead of the clip's */
    int64_t valid_from_ns; /* a frame that ends before this is left over from an earlier place */
    int64_t starved_since_ns; /* 0 unless it waits for a frame */
    int64_t sound_zero_ns;    /* the last sound cue */
    struct stream_counts *counts;

    int deaths;
    bool has_failed;
    struct error error;
};

/* counts is borrowed. The stream may have failed from the start. */
struct stream *stream_create(const struct picture *picture, const struct clip_order *order,
                             struct stream_counts *counts);
void stream_destroy(struct stream *stream);

/* Moves on to a time of the clip, which may lie in any loop. A time well before the last one starts
 * the clip again. */
void stream_move_to(struct stream *stream, int64_t clip_ns, int64_t now_ns);

/* For a stream that is starved: takes the frames that have come, and deals with a helper that has
 * died or hangs. Returns whether there is a new current frame. */
bool stream_catch_up(struct stream *stream, int64_t now_ns);

/* The frame that is due or, if that is late, the latest. NULL while there is none. */
const struct clip_frame *stream_frame(const struct stream *stream);

/* The clip's time at which the current frame ends, or NEVER_NS while the stream is starved. */
int64_t stream_frame_end_ns(const struct stream *stream);

bool stream_is_converted(const struct stream *stream);

/* See "a sound cue" in flat/clip.h. */
void stream_cue_sound(struct stream *stream, int64_t zero_ns);
