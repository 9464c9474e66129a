/* The playback engine: what is on screen when. This header and screens.h are all that the rest of
 * kmspin sees of it. It reads no file and no clock: assets come from the library that it is given,
 * and now_ns, on the monotonic clock, from its caller. */
#pragma once

#include "assets/library.h"
#include "base/gesture.h"
#include "scene/scene.h"
#include "settings/settings.h"
#include "show/screens.h"

/* The library is borrowed, and must outlive the show. */
struct show *show_create(struct library *library);
void show_destroy(struct show *show);

/* ---- What it is told. Call show_run() after any of these. ---- */

enum load_cause {
    LOAD_FOR_CHANGE, /* a file may have changed */
    LOAD_ON_REQUEST, /* the owner is waiting for the outcome, so failures are retried at once */
};

/* Looks at the content afresh. What is on screen stays until its successor is ready. */
void show_load(struct show *show, const struct item_settings *settings,
               const struct content *content, enum load_cause cause);
void show_set_screens(struct show *show, const struct screens *screens);
const struct screens *show_screens(const struct show *show);
/* For the folders' schedules. It matters while the report has is_listing or has_schedules. */
void show_set_local_time(struct show *show, struct local_time time);
/* link goes beside the text as a QR code. Either may be empty. */
void show_set_notice(struct show *show, const char *text, const char *link, bool is_warning);

/* The show has its own time, which starts at 0 and stands still while nobody can see it. */
void show_run_clock(struct show *show, bool should_run, int64_t now_ns);

/* Sets the time from which the show starts. Call it before the show's clock has ever run. */
void show_start_from(struct show *show, int64_t time_ns);

/* Leaves out the clips whose paths have these hashes, for as long as anything else can play. The
 * show takes the set over. */
void show_postpone(struct show *show, struct hash_set paths);

/* A visitor turns the object or, with input.browse, chooses the next or the previous picture. */
void show_steer(struct show *show, const struct gesture *gesture);

/* These return false if there is nothing to go to. */
bool show_skip(struct show *show); /* to the next item */
bool show_step_picture(struct show *show, bool is_backward, int64_t now_ns);
bool show_go_to(struct show *show, const char *name,
                struct error *err); /* see playlist_find_name() */
#define ONE_STEP_ADVICE                                                                            \
    "a folder with a picture called front, right, back or left is one step; rename such pictures " \
    "to choose among them"

/* ---- Playing ---- */

/* Runs the library, and acts on what is due. Call it when the importer has news, and at the wake
 * time. Returns whether the picture has changed, other than by moving. */
bool show_run(struct show *show, int64_t now_ns);
int64_t show_wake_ns(const struct show *show);

/* Brings a visitor's steering up to the moment at which a frame will be seen, and returns the
 * show's time at that moment. While a clip is on screen it also plays on to that moment, so that
 * the frame after a clip's last frame is the first frame of what follows. */
int64_t show_advance(struct show *show, int64_t present_ns);

/* Converts a monotonic time to the show's time. */
int64_t show_time_ns(const struct show *show, int64_t moment_ns);

/* While the show's clock runs: the monotonic time at which it read 0. */
int64_t show_zero_ns(const struct show *show);

/* Needs has_picture. The result points into live, which last until the show next runs. */
void show_compose(const struct show *show, const struct viewport *viewport,
                  struct composition *composition);

/* Reports that a part of the composition cannot be drawn or played: a picture, a model or NULL.
 * Returns whether the part has been taken out, in which case the caller must compose again. */
bool show_reject(struct show *show, const void *part, const struct error *why, int64_t now_ns);

/* For trouble with drawing that no file is to blame for. It lasts until the settings change. */
void show_add_problem(struct show *show, const struct error *problem);

/* ---- What it says ---- */

struct show_report {
    bool has_picture;
    bool is_up_to_date; /* the picture suits the playlist and the screens as they are now */
    bool is_listing;
    bool is_loading; /* anything that is on screen is being loaded or checked */
    bool is_moving, is_steered;
    bool has_clip;     /* a clip may be playing, which does not count as moving */
    bool has_shader;   /* a shader that changes with time is in view */
    bool is_at_start;  /* the first item, at the time 0 */
    bool is_scheduled; /* the item on screen does not always play */
    bool has_models, has_schedules;
    bool may_adapt_detail;       /* a lean viewport would make a difference */
    int item, item_count;        /* from 1; 0 while there is none */
    const struct asset *catalog; /* of the content, or NULL */
    uint64_t requests_version;   /* goes up when new settings or screens may change the requests */
};

struct show_report show_report(const struct show *show);

/* The path of the picture or model that is in front at the show's time time_ns, or "". It lasts
 * until the show next runs. */
const char *show_file_in_front(const struct show *show, int64_t time_ns);

/* The path of the picture or model that follows it if nobody steps in, or "". */
const char *show_file_next(const struct show *show, int64_t time_ns);

/* Whether the content folder holds this file, whether it plays now or not. */
bool show_lists(const struct show *show, const char *path);

/* The most pixels that a picture can cover. */
int show_detail_px(const struct show *show);

/* The look of the item that has asked for this model or environment. Returns false if no item has.
 */
bool show_look_for(const struct show *show, const struct import_request *request,
                   struct look *look);

/* Whether something else is shown in place of the content. A broken file in a folder does not count
 * as long as the other files play. Call it only once the show has loaded. */
bool show_lacks_content(const struct show *show);

/* No list is NULL, and all last until the show next runs. */
struct show_problems {
    const struct problems *in_settings; /* the folders' own settings files */
    const struct problems *in_listing, *in_files;
    uint64_t version; /* goes up when any list may have changed */
};

enum content_state {
    CONTENT_LOADING,
    CONTENT_PLAYING,
    CONTENT_EMPTY,       /* the owner has brought nothing */
    CONTENT_NOTHING_DUE, /* by the folders' schedules */
    CONTENT_BROKEN,      /* something should play, and nothing can */
};

/* The entry of a shader that is being worked on and has a mistake, or NULL. That is the lighting of
 * the item on screen, or a shader that is not from the content folder. */
const struct library_entry *show_broken_shader(const struct show *show);

enum content_state show_content_state(const struct show *show);

struct show_problems show_problems(const struct show *show);

/* ---- For commands that may wait ---- */

struct show_waiter {
    void *context;
    /* Sleeps until wake_ns, or until the importer has news. Returns the monotonic time. */
    int64_t (*wait)(void *context, int64_t wake_ns);
};

/* Waits until the content has been listed, so that has_models is known. */
void show_await_playlist(struct show *show, struct show_waiter waiter);

/* Loads what an undisturbed show would have on screen at the show's time time_ns. */
void show_seek(struct show *show, int64_t time_ns, struct show_waiter waiter);

/* In place of show_seek(): starts the show with this file in front, whatever the schedules say.
 * Returns false if the file cannot be shown. */
bool show_seek_file(struct show *show, const char *name, struct show_waiter waiter);

/* After show_seek(), plays on to a later time, as a board that never had to wait for a file would.
 * Returns whether the picture may have changed. */
bool show_step(struct show *show, int64_t time_ns, struct show_waiter waiter);

/* After show_seek(): how long the show takes to repeat itself, or 0 if nothing ever moves. */
int64_t show_loop_ns(const struct show *show);

struct check_listener {
    void (*on_model)(const char *path, const struct model *model);
    void (*on_remark)(const char *line); /* remarks about a model follow on_model, indented */
    void (*on_hidden_picture)(const char *path, enum face face); /* a face that is never in view */
    /* Called for every item, if any item has a schedule. */
    void (*on_schedule)(const char *path, const char *when, const char *state);
};

/* Loads everything that the show could ever come to, one item at a time, for show_problems(). */
void show_check(struct show *show, struct show_waiter waiter,
                const struct check_listener *listener);
