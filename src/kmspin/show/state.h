/* What the files behind show.h share. */
#pragma once

#include "show/sequencer.h"
#include "show/show.h"
#include "show/steering.h"

struct show {
    struct library *library;
    struct item_settings settings;
    struct content content;
    struct screens screens;

    struct library_entry *listing; /* of the folder, or of a lone file; or NULL */
    struct asset *catalog;     /* the last that the listing has brought; the playlist's source */
    bool awaits_listing;       /* the one that show_load() asked for */
    struct playlist *playlist; /* NULL until a new folder has been listed */
    struct failures failures;
    struct sequencer sequencer;
    struct steering steering;

    struct overlay_assets notice;
    char notice_text[CAPTION_SIZE], notice_link[QR_SIZE];
    bool is_notice_a_warning;

    struct local_time local_time;
    enum pace pace;
    int64_t zero_ns;       /* on the monotonic clock, while the show's runs */
    int64_t stopped_at_ns; /* while it does not */

    bool needs_run, has_new_picture, has_new_faces;
    uint64_t library_version;
    uint64_t sight_hash; /* of the pictures that were in view at the last change */

    struct problems gpu_problems; /* with parts that come from no file */
    struct problems problems;     /* all of those with files, gathered */
    uint64_t problems_version, gathered_version;
};

/* show.c: makes the playlist, if there is reason to. */
void show_update_playlist(struct show *show, int64_t now_ns);

/* offline.c: returns now_ns. */
int64_t show_wait_for_library(const struct show *show, struct show_waiter waiter);

/* report.c */
void show_gather_problems(struct show *show);
void show_report_hidden_pictures(const struct item *item, struct problems *problems);
bool show_has_models(const struct show *show);
uint64_t show_sight_hash(const struct show *show, int64_t time_ns);
