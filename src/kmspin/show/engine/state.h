/* What the files behind show.h share. */
#pragma once

#include "show/engine/sequencer.h"
#include "show/engine/steering.h"
#include "show/show.h"

/* What a visitor's finger has done since it came down. */
struct stroke {
    struct gesture start;
    double right, down;
    bool has_pinched;
};

struct show {
    struct library *library;
    struct item_settings settings;
    struct content content;
    struct screens screens;

    struct library_entry *listing; /* lists the folder, or a file that is shown alone; or NULL */
    struct asset *catalog;         /* the listing's latest result, which the playlist points into */
    bool awaits_listing;           /* the listing that show_load() asked for has not ended yet */
    struct playlist *playlist;     /* NULL until a new folder has been listed */
    struct failures failures;
    struct hash_set postponed; /* the hashes of the paths of clips that cannot play yet */
    struct sequencer sequencer;
    struct steering steering;
    struct stroke stroke;

    struct overlay_assets notice;
    char notice_text[CAPTION_SIZE], notice_link[QR_SIZE];
    bool is_notice_a_warning;

    struct local_time local_time;
    bool ignores_schedules;
    enum pace pace;
    int64_t zero_ns; /* while the show's clock runs: the monotonic time at which it read 0 */
    int64_t
        drawn_ns; /* while a clip plays: the time of the last frame, which lies a little ahead */
    int64_t stopped_at_ns; /* while the show's clock is stopped: its reading */

    bool needs_run, has_new_picture, has_new_slots;
    uint64_t library_version, requests_version;
    uint64_t sight_hash; /* of the pictures that were in view at the last change */

    struct problems gpu_problems; /* trouble with drawing that no file is to blame for */
    struct problems problems;     /* everything that show_problems() gives as in_files */
    uint64_t problems_version, gathered_version;
};

/* The three items that may be loaded, as an array's initialiser. Any of them may be NULL. */
#define LOADED_ITEMS(sequencer)                                                                    \
    { (sequencer)->current, (sequencer)->replacement, (sequencer)->next }

/* The catalog, or an empty catalog while there is none. */
static inline const struct catalog *show_catalog(const struct show *show) {
    static const struct catalog empty;
    return show->catalog ? &show->catalog->catalog : &empty;
}

static inline bool show_is_listing(const struct show *show) {
    return show->awaits_listing || (show->listing && show->listing->is_pending);
}

/* show.c: makes a new playlist if the catalog, a failure or a schedule calls for it. */
void show_update_playlist(struct show *show, int64_t now_ns);

/* offline.c: sleeps until the library has work to do, and returns the monotonic time. */
int64_t show_wait_for_library(const struct show *show, struct show_waiter waiter);

/* problems.c */
void show_gather_problems(struct show *show);
void show_report_hidden_pictures(const struct item *item, struct problems *problems);

/* report.c */
bool show_has_clip(const struct show *show);
bool show_has_models(const struct show *show);
uint64_t show_sight_hash(const struct show *show, int64_t time_ns);
