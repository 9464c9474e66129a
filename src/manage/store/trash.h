/* What the page has deleted or replaced, kept so that it can be put back. Each entry is a numbered
 * folder that holds the files under their paths in the content. */
#pragma once

#include "store/dates_above.h"
#include "store/history.h"

#define TRASH_ENTRIES_MAX 1000

struct trash_entry {
    int number;
    char *folder;
    /* The path in the content of what the owner named. The entry may also hold its sidecars. */
    char *path;
    bool is_replaced;
    struct dates_above dates; /* as they were when the entry was made */
    int64_t time_s;
};

/* The caller frees the path. */
char *trash_folder(const struct store *store);

/* The numbers of the entries, oldest first, as an array of int. Some may turn out to be empty. */
GArray *trash_numbers(const struct store *store);

/* NULL if there is no such entry, or nothing is in it. */
struct trash_entry *trash_find(const struct store *store, int number);
void trash_entry_free(struct trash_entry *entry);
typedef struct trash_entry trash_entry_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trash_entry_handle, trash_entry_free)

/* Starts an entry for path, for the caller to move files into. */
struct trash_entry *trash_add(struct history *history, struct transaction *transaction,
                              const char *path, bool is_replaced, struct error *err);

/* If the entry is in store->other_trash, this moves it to the trash on the content's mount. */
bool trash_fetch(struct history *history, struct trash_entry *entry, struct error *err);

/* After a folder has moved, this makes what was deleted from it go back to its new path. */
bool trash_follow_move(struct history *history, struct transaction *transaction, const char *from,
                       const char *to, struct error *err);

/* Removes an entry permanently. Its number is not used again. */
bool trash_remove(struct history *history, int number, struct error *err);

/* Removes the oldest entries beyond TRASH_ENTRIES_MAX. */
void trash_trim(struct history *history);
