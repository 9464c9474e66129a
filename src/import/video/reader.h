/* The frames of the owner's clip, in order, each with the time for which it is shown. A reader
 * lasts as long as its process. */
#pragma once

#include "video/movie.h"

/* How the stored frames stand. They are flipped top to bottom first, if at all, and then turned. */
struct orientation {
    bool is_flipped;
    int quarter_turns; /* clockwise, to make them upright */
};

enum step {
    STEP_FRAME,
    STEP_END,
    STEP_FAILED,
};

/* It is read-only outside reader.c. */
struct reader {
    struct clip_facts facts;
    struct orientation orientation;
    bool has_sound;
    double peak_nits; /* if the clip is in HDR */

    /* The current frame, whose colour tags and pixel aspect ratio have been filled in. The frames
     * of a clip cover its length without gaps. */
    AVFrame *frame;
    int64_t start_ns, end_ns;

    struct movie movie;
    struct animated_webp *webp; /* or NULL, if there is a movie */
    AVCodecContext *decoder;
    AVFrame *ahead; /* the frame after the current frame, which begins at end_ns */
    bool has_ahead, is_primed;
    int64_t decoded_ns; /* the time of the last frame that the decoder gave */
};

/* Reads the headers, and refuses a clip that is over a limit. The file is borrowed. */
bool reader_open(struct reader *reader, struct vfs_file *file, struct error *err);

/* Call it before the first frame. */
bool reader_start(struct reader *reader, int threads, struct error *err);

enum step reader_next(struct reader *reader, struct error *err);

/* After this, the next frames lead up to the frame that is due at time_ns. It seeks only to go
 * back, or if that saves decoding. */
bool reader_approach(struct reader *reader, int64_t time_ns, struct error *err);

/* The current frame's width over its height, once it is upright. */
double reader_aspect(const struct reader *reader);

/* How many threads suit a decoder whose frames are wanted in time. */
int reader_usual_threads(void);
