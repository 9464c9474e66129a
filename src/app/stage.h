/* Plays the programme: keeps one cast on stage, and the next one loading in the wings. What is on
 * stage stays until its successor is ready. Times are the show's own, which start at 0. */
#pragma once

#include "app/cast.h"
#include "app/content.h"

/* Others read these fields, and leave changing them to the functions below. */
struct stage {
    struct library *library;
    struct content content;
    struct screens screens;

    struct cast *shown;             /* NULL until the first is ready */
    struct cast *coming;            /* to take its place at once, after a change */
    struct cast *next;              /* to follow it in the playlist */
    bool is_stale;                  /* shown is from an earlier programme */
    bool needs_casting, needs_next; /* coming, and next, are to be cast anew */
    bool is_seeking;
    bool is_skipping;       /* to the next item, as soon as that is ready */
    int64_t slide_start_ns; /* NEVER_NS unless the next is sliding in */
    int64_t slide_ns;
};

struct stage *stage_create(const struct options *options, const struct library_hooks *hooks);
void stage_destroy(struct stage *stage);

/* As content_load(). */
void stage_load(struct stage *stage, const struct config *config, bool retry_failed);
void stage_set_screens(struct stage *stage, const struct screens *screens);

/* Returns false if there is nothing to skip to. */
bool stage_skip(struct stage *stage);

/* Call it after library_run(), with has_news if that ended an import; at the wake time; and while
 * it has work. While is_held, the playlist waits. Returns whether the picture has changed. */
bool stage_run(struct stage *stage, int64_t time_ns, const struct nudge *nudge, bool is_held,
               bool has_news);
int64_t stage_wake_ns(const struct stage *stage);
bool stage_has_work(const struct stage *stage);

/* For commands that may wait: loads what an undisturbed show would have on stage at a time. */
void stage_seek(struct stage *stage, int64_t time_ns);

/* Of a stage that has loaded: whether the built-in picture stands in for something. A broken file
 * in a folder needs no stand-in as long as the rest plays. */
bool stage_lacks_content(const struct stage *stage);

bool stage_is_loading(const struct stage *stage);
bool stage_is_moving(const struct stage *stage);
bool stage_has_models(const struct stage *stage);
int stage_detail_px(const struct stage *stage); /* the most that a face needs */

/* Needs a cast on stage. */
void stage_staging(const struct stage *stage, const struct viewport *viewport,
                   struct staging *staging);
