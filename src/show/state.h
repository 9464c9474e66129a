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

    struct library_entry *listing; /* NULL unless the content is a folder */
    struct asset *catalog;     /* the last that the listing has brought; the playlist's source */
    bool awaits_listing;       /* the one that show_load() asked for */
    struct playlist *playlist; /* NULL until a new folder has been listed */
    struct failures failures;
    struct sequencer sequencer;
    struct steering steering;

    struct text_overlay notice;
    char notice_text[CAPTION_SIZE];

    enum pace pace;
    int64_t zero_ns;       /* on the monotonic clock, while the show's runs */
    int64_t stopped_at_ns; /* while it does not */

    bool needs_run, has_new_picture;
    uint64_t library_version;

    struct problems gpu_problems; /* with parts that come from no file */
    struct problems problems;     /* all of those with files, gathered */
    uint64_t problems_version, gathered_version;
};

/* show.c: makes the playlist, if there is reason to. */
void show_update_playlist(struct show *show, int64_t now_ns);

/* report.c */
void show_gather_problems(struct show *show);
bool show_has_models(const struct show *show);
