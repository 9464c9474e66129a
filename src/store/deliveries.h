/* What a board has been given to show, by card, stick or page. docs/deliveries.md has the rules and
 * the layout. One rename of the link "current" makes each change. */
#pragma once

#include "store/source.h"

#define FROM_CARD "card"
#define FROM_STICK "stick"
#define FROM_PAGE "page"
#define TRASH_NAME "trash" /* the folder beside them, of what the page has deleted */

struct deliveries {
    char *folder, *card;
    char *showing; /* the current one's content, through the link */
    int lock_fd;
    int current, previous; /* their numbers; 0 for none */
    /* The current one's, which also holds what was last taken from the card and from each stick. */
    GKeyFile *record;
};

/* Waits until nobody else has them open. With no delivery yet, the card becomes the first. */
struct deliveries *deliveries_open(const char *folder, const char *card, struct error *err);
/* Removes all but the current and the previous one. */
void deliveries_close(struct deliveries *deliveries);
typedef struct deliveries deliveries_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(deliveries_handle, deliveries_close)

/* These need no lock. The first is the card's folder until there is a delivery. */
char *deliveries_find_showing(const char *folder, const char *card);
bool deliveries_have_previous(const char *folder);
int64_t deliveries_room(const char *folder); /* the most that can be made */

/* Whether the current one is the card's own folder, which cannot be written. */
bool deliveries_show_card(const struct deliveries *deliveries);

/* origin is FROM_CARD, or the name of one stick. A change is kept by the next save or commit. */
struct fingerprint deliveries_last_from(const struct deliveries *deliveries, const char *origin);
void deliveries_note(struct deliveries *deliveries, const char *origin, struct fingerprint print);
bool deliveries_save(struct deliveries *deliveries, struct error *err);

/* The trash gives way, and then the previous one. err->code is ENOSPC if that would not do. */
bool deliveries_make_room(struct deliveries *deliveries, int64_t bytes, struct error *err);

/* Copies a source to where the next delivery goes, and returns that folder, which the caller frees.
 * It makes room as above. */
char *deliveries_stage(struct deliveries *deliveries, struct source *source, const char *settings,
                       copy_progress *progress, void *context, struct error *err);
/* Makes what has been staged current. way is one of the FROM_ names. */
bool deliveries_commit(struct deliveries *deliveries, const char *way, struct error *err);
/* Makes the card's own folder current. */
bool deliveries_commit_card(struct deliveries *deliveries, struct error *err);

/* Unless the current one came that way, a copy of it becomes current. It may then be changed. */
bool deliveries_make_own(struct deliveries *deliveries, const char *way, struct error *err);

/* The previous one and the current one change places. */
bool deliveries_bring_back(struct deliveries *deliveries, struct error *err);
