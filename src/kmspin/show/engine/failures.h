/* What follows when a file of the playlist cannot be shown. The file is left out and
 * reported. If the failure was temporary, the library retries the file whenever it is idle, and the
 * file comes back once a retry works. */
#pragma once

#include "assets/library.h"
#include "show/playlist/playlist.h"

/* When memory is short, thousands of files may fail in a row. Only the last few are
 * retried, and all come back when one of those loads. */
#define FAILURES_RETRIED_MAX 16

struct failures {
    struct library *library;
    struct problems problems; /* they last until the content changes */
    struct library_entry *retried[FAILURES_RETRIED_MAX];
    int next_place;
    bool has_dropped_one; /* a file has had to make way in retried */
    int64_t try_all_ns;   /* when the dropped files come back in any case; 0 until it is set */
    uint64_t version;     /* of the problems */
};

/* Takes note of an entry's result. Returns whether it has left the entry's file out. */
bool failures_note(struct failures *failures, struct playlist *playlist,
                   const struct library_entry *entry);

/* Whether something that was left out for the moment should come back, in a new playlist. */
bool failures_have_passed(struct failures *failures, int64_t now_ns);
int64_t failures_wake_ns(const struct failures *failures);

/* Call it for each new playlist. Every file gets a new chance, unless it is still being retried.
 * While the content is the same, a broken file is still broken, so its problem stays listed. */
void failures_apply(struct failures *failures, struct playlist *playlist, bool is_same_content);

/* Forgets every failure, including the files that are being retried. */
void failures_clear(struct failures *failures);
