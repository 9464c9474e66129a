/* What is on screen, apart from the time. The show fills it in, and scene_build() turns it into a
 * draw list for one moment. All pointers are borrowed. */
#pragma once

#include "base/clock.h"
#include "base/util.h"
#include "scene/draw_list.h"
#include "scene/layout.h"

/* A picture that was made for one size of screen, and is shown there pixel for pixel. */
struct overlay {
    const struct picture *picture; /* NULL for none */
    int first_row;                 /* of the picture; rect gives the number of rows */
    struct rect rect;
};

/* An item's own time, which starts at 0 and stands still between its visits. */
struct item_clock {
    int64_t zero_ns; /* the show's time at which the item's time is 0 */
    bool is_limited; /* the item's time stays between the two limits below */
    int64_t from_ns, until_ns;
};

static inline int64_t item_clock_read(const struct item_clock *clock, int64_t time_ns) {
    int64_t own_ns = time_ns - clock->zero_ns;
    return clock->is_limited ? CLAMP_TO(own_ns, clock->from_ns, clock->until_ns) : own_ns;
}

/* When the clip on a face plays, in the show's time. Until it starts, the face shows its picture,
 * which is the clip's first frame. */
struct cue {
    const struct library_entry *entry; /* NULL for a face that has no clip */
    int64_t zero_ns; /* when the first frame is due; NEVER_NS while it waits for its turn */
    int64_t end_ns;  /* when its turn ends. If the show cannot go on then, the clip loops */
    bool is_held;    /* the show has gone on, and the frame that was due before end_ns stays */
    bool has_sound;
};

/* A frame counts as due this much early, so that a time that has been rounded still finds it. */
#define CUE_EARLY_NS (100 * NS_PER_US)

/* The clip's own time, which runs on through its loops. It is negative before the clip starts. */
static inline int64_t cue_time_ns(const struct cue *cue, int64_t time_ns) {
    if (!cue->entry || cue->zero_ns == NEVER_NS)
        return -1;
    bool is_in_turn = cue->is_held || time_ns < cue->end_ns;
    time_ns += CUE_EARLY_NS;
    return (is_in_turn ? MIN_OF(time_ns, cue->end_ns - 1) : time_ns) - cue->zero_ns;
}

enum object_kind {
    OBJECT_CUBE,
    OBJECT_MODEL,
    OBJECT_NONE,
};

/* How one side's picture rests, in a look whose pictures have their own shapes. */
struct side {
    double aspect;
    struct rect area; /* which the box may fill */
    struct rect full; /* where the picture lies at full screen; empty in the showroom */
};

/* One item on one screen. */
struct scene {
    struct look look;
    struct item_clock clock;
    struct layout_needs needs;

    enum object_kind object;
    const struct picture *faces[FACE_COUNT]; /* of OBJECT_CUBE; NULL for a plain face */
    struct side sides[SIDE_COUNT];
    struct cue cues[FACE_COUNT];
    const struct clip_frame *frames[FACE_COUNT]; /* clips_attach() fills these in, from the cues */
    const struct picture *lighting;              /* material.shader, or NULL */
    const struct model *model;                   /* this and the next two are of OBJECT_MODEL */
    struct model_size model_size;
    const struct environment *environment;

    const struct picture *backdrop;
    /* A face's overlays are shown while that face is nearest the viewer. */
    struct overlay overlays[FACE_COUNT][OVERLAY_COUNT];
};

/* What a visitor has added to the object's pose, by touch or with the keys. */
struct nudge {
    double yaw_deg, pitch_deg, log_zoom;
};

/* How one scene gives way to the next. */
enum transition_style {
    STYLE_SLIDE,
    STYLE_TURN, /* the second scene's picture is on the next side of the first scene's box */
    STYLE_FADE,
};

/* One scene, or two scenes while one gives way to the other. */
struct composition {
    struct scene scenes[2];
    enum transition_style style;
    int64_t transition_start_ns,
        transition_ns; /* transition_ns is 0 while there is only one scene */
    bool is_backward;  /* the change goes the other way, as to an earlier picture */
    struct nudge nudge;
    struct overlay notice;
    struct overlay instruments[INSTRUMENTS_MAX]; /* in front of all else */
};
