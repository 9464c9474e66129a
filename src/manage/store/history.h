/* The versions of the owner's content, and which of them is current. Every delivery and every
 * restore starts a version, and the page edits the current one. store/opening.h opens a history. */
#pragma once

#include "store/sources.h"

/* While a history is open, its lock keeps every other writer out of the store. */
struct history {
    const struct store *store;
    int lock_fd;
    int current; /* 0 on an image that has only ever shown its SD card */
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
/* The folder that kmspin shows. */
char *history_content(const struct store *store);
/* The main settings file, which need not exist. */
char *history_settings(const struct store *store);

/* ---- Making a version ---- */

/* A hidden folder in which a version is put together. It is made under the lock, but may be filled
 * without it. */
struct draft {
    char *folder;  /* becomes the version's folder */
    char *content; /* inside folder; it does not exist yet */
    char *scratch;
    int lock_fd; /* stops history_tidy() from removing the draft */
};

struct draft *draft_create(struct history *history, struct error *err);
void draft_discard(struct draft *draft);
typedef struct draft draft_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(draft_handle, draft_discard)

/* Fills the draft with hard links to the files of a version. */
bool draft_copy_version(struct draft *draft, const struct store *store, int number,
                        struct error *err);

/* Makes the draft a version with the next number, as steps of the transaction. The caller sets
 * these fields of version: from, source, restored_from, is_edited and missing. */
bool history_add(struct history *history, struct transaction *transaction, struct draft *draft,
                 struct version *version, struct error *err);

/* For an image: calls history_add(), and makes the new version current. If sources is NULL, the
 * current version's sources are carried over. */
bool history_push(struct history *history, struct transaction *transaction, struct draft *draft,
                  struct version version, GKeyFile *sources, struct error *err);

/* Updates the counts in the current version's record. Call it before another version becomes
 * current. */
bool history_close_record(struct history *history, struct transaction *transaction,
                          struct error *err);

/* The version must not be current. */
bool history_remove(struct history *history, int number, struct error *err);
