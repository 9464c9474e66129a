/* The versions of the owner's content, and which of them is current. Every delivery and every
 * restore starts a version, and the page edits the current one. store/opening.h opens a history. */
#pragma once

#include "store/sources.h"

/* While this is open, nobody else changes the store. */
struct history {
    const struct store *store;
    int lock_fd;
    int current; /* 0 on an image whose card is all that it has ever shown */
};

/* Waits for the lock, and makes an image's store folder. It leaves current at 0. */
struct history *history_lock(const struct store *store, struct error *err);
void history_close(struct history *history);
typedef struct history history_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(history_handle, history_close)

/* Removes what failed changes and power cuts have left behind. */
bool history_tidy(struct history *history, struct error *err);

/* ---- These need no lock. The caller frees the paths. ---- */

/* On an image, the version that the link "current" leads to, or 0. */
int history_linked_version(const struct store *store);
/* The folder that kmspin shows, and its main settings, which need not exist. */
char *history_content(const struct store *store);
char *history_settings(const struct store *store);

/* ---- Making a version ---- */

/* A hidden folder in which a version is put together. It is made under the lock, but may be filled
 * without it. */
struct draft {
    char *folder;  /* becomes the version's folder */
    char *content; /* in that; it does not exist yet */
    char *scratch;
    int lock_fd; /* keeps history_tidy() away */
};

struct draft *draft_create(struct history *history, struct error *err);
void draft_discard(struct draft *draft);
typedef struct draft draft_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(draft_handle, draft_discard)

/* Fills it with the files of a version, which it shares. */
bool draft_copy_version(struct draft *draft, const struct store *store, int number,
                        struct error *err);

/* Gives the draft the next number, as steps of the transaction. Of version, the caller sets from,
 * source, restored_from, is_edited and missing. */
bool history_add(struct history *history, struct transaction *transaction, struct draft *draft,
                 struct version *version, struct error *err);

/* The same on an image, where the version also becomes current. If sources is NULL, they stay as
 * they are. */
bool history_push(struct history *history, struct transaction *transaction, struct draft *draft,
                  struct version version, GKeyFile *sources, struct error *err);

/* Brings the counts in the current version's record up to date, before another takes its place. */
bool history_close_record(struct history *history, struct transaction *transaction,
                          struct error *err);

/* Of a version that is not current. */
bool history_remove(struct history *history, int number, struct error *err);
