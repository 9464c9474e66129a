/* What follows when a file of the playlist cannot be shown. It is left out and reported. If the
 * failure was temporary, the library goes on trying it while nothing else is to do, and it comes
 * back once that works. */
#pragma once

#include "assets/library.h"
#include "show/playlist.h"

/* When memory is short, thousands of files may fail in a row. The last few speak for them all. */
#define FAILURES_RETRIED_MAX 16

struct failures {
    struct library *library;
    struct problems problems; /* that last until the next playlist */
    struct library_entry *retried[FAILURES_RETRIED_MAX];
    int next_place;
    bool has_dropped_one; /* from those that are retried */
    int64_t try_all_ns;   /* when the dropped ones come back even so; 0 until it is set */
    uint64_t version;     /* of the problems */
};

/* Takes note of an entry's result. Returns whether it has left the entry's file out. */
bool failures_note(struct failures *failures, struct playlist *playlist,
                   const struct library_entry *entry);

/* Whether something that was left out for the moment should come back, in a new playlist. */
bool failures_have_passed(struct failures *failures, int64_t now_ns);
int64_t failures_wake_ns(const struct failures *failures);

/* Every file has a new chance in a new playlist, but for those that are still being retried. */
void failures_apply(struct failures *failures, struct playlist *playlist);

/* Forgets those too. */
void failures_clear(struct failures *failures);
