/* What kmspin and kmspin-import exchange with kmspin-video, the helper that decodes clips. A clip
 * is a video or an animated picture. Nothing here leaves the machine, so numbers are in native byte
 * order. */
#pragma once

#include <limits.h>

#include "base/clock.h"
#include "base/error.h"

#define VIDEO_HELPER_NAME "kmspin-video"
#define NO_VIDEO_HELPER                                                                            \
    "videos need the package " VIDEO_HELPER_NAME "; install it, or build without VIDEO=0"

#define CLIP_PIXELS_MAX (8192 * 4352) /* 8K, as codecs pad it */
#define CLIP_LENGTH_MIN_NS NS_PER_MS
#define CLIP_LENGTH_MAX_HOURS 4
#define CLIP_LENGTH_MAX_NS (NS_PER_S * 3600 * CLIP_LENGTH_MAX_HOURS)

/* ---- "kmspin-video probe ROOT" ---- */

/* What a clip's headers say. The size is upright and in square pixels. */
struct clip_facts {
    int64_t length_ns;
    int32_t width_px, height_px;
};

/* The helper reads paths, each ending in a NUL, and writes one answer for each path. */
struct clip_answer {
    struct clip_facts facts; /* the length is 0 after a failure */
    struct error error;
    int32_t is_lasting; /* the answer depends on nothing but the file's content */
};

/* ---- A clip on a face ---- */

/* A clip is imported as a picture of its first frame, with these traits. Its other frames have that
 * picture's size. */
struct clip_traits {
    int64_t length_ns;    /* 0 for a picture that is not a clip */
    int32_t fit;          /* enum fit */
    uint32_t backing;     /* 0xRRGGBB: the colour of any bars, and behind any transparency */
    int32_t load_percent; /* of one core, that playing the owner's file takes on this board */
    int32_t has_sound;
};

/* ---- "kmspin-video play" and "kmspin-video convert" ---- */

enum clip_descriptor {
    CLIP_CONTROL_FD = 0, /* a packet socket: an order and clip_wishes go in, clip_news comes out */
    CLIP_RING_FD = 3,    /* shared memory with space for CLIP_RING_FRAMES frames */
    CLIP_SOUND_FD = 4,   /* a packet socket: sound cues go in, and a struct error may come out */
};

#define CLIP_RING_FRAMES 5

/* The first message. */
struct clip_order {
    char subject[PATH_MAX], root[PATH_MAX]; /* as in struct import_request */
    char copy[PATH_MAX]; /* where the converted copy is or will be; empty for none */
    struct clip_traits traits;
    int64_t source_bytes; /* of the file on the disk, which may be a zip, when it was imported */
    int32_t width_px, height_px; /* of an upright frame; both are even */
    int32_t screen_turns;        /* clockwise; the converted copy's frames are turned by so much */
};

/* A stream loops for ever, and its time runs on from one loop into the next. */
struct clip_wishes {
    int64_t time_ns;  /* the stream's time on screen, which never goes back */
    int64_t released; /* how many frames, since the start, the helper may write over */
    int64_t jumps;    /* goes up when the time has jumped, so that earlier frames are of no use */
};

/* Frame n of a stream is at place n % CLIP_RING_FRAMES of the ring, laid out as in struct
 * clip_frame. While converting, the helper sends only end_ns, to say how far it has come. */
struct clip_news {
    int64_t start_ns, end_ns;
    int32_t quarter_turns, is_bt709, is_full_range, is_converted;
};

/* The helper's last message after a failure, which its size tells from a struct clip_news, is a
 * struct error. This code says that the converted copy is to blame, and not the clip. */
#define CLIP_COPY_IS_DAMAGED EBADMSG

/* A sound cue is an int64_t: the monotonic time at which the clip's first frame is or was due, or
 * NEVER_NS for silence. */

/* ---- The converted copy, in the cache ---- */

#define CLIP_COPY_ENDING ".clip"
/* Raise this when the layout changes, or when the same clip is converted to a different result. */
#define CLIP_COPY_VERSION 1

struct clip_copy_header {
    uint32_t version;
    uint32_t is_complete;
    int64_t source_bytes;   /* of the file on the disk, which may be a zip */
    char subject[PATH_MAX]; /* an absolute path */
};

bool clip_copy_read_header(int fd, struct clip_copy_header *header);
bool clip_copy_is_complete(int fd);

/* Explains why a decoder has ended without a word. status is as from waitpid(). Returns false. */
bool clip_explain_end(int status, struct error *err);
