/* Several changes to files, which are all taken back unless they all succeed. Each is one rename,
 * and is synced before the next, so a power cut leaves some number of whole steps. */
#pragma once

#include "store/durable.h"

struct transaction *transaction_begin(void);
void transaction_commit(struct transaction *transaction);
/* Takes back every step since the last commit. */
void transaction_end(struct transaction *transaction);
typedef struct transaction transaction_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(transaction_handle, transaction_end)

/* All of these make the folders that they need. */
[[nodiscard]] bool transaction_make_folder(struct transaction *transaction, const char *path,
                                           struct error *err);

/* Creates an empty file, unless it exists. An empty file needs no space, so this works on a full
 * disk. */
[[nodiscard]] bool transaction_mark(struct transaction *transaction, const char *path,
                                    struct error *err);

/* Moves a file or a folder to a name that is not in use. */
[[nodiscard]] bool transaction_move(struct transaction *transaction, const char *from,
                                    const char *to, struct error *err);

/* Moves many names from one folder to another, with one sync for them all. */
[[nodiscard]] bool transaction_move_all(struct transaction *transaction, const char *from,
                                        const char *to, const GPtrArray *names, struct error *err);

/* Moves a file or a link to the path to, replacing any file there. If keep is not NULL, the old
 * file is kept under that path. */
[[nodiscard]] bool transaction_replace(struct transaction *transaction, const char *from,
                                       const char *to, const char *keep, struct error *err);

/* Like transaction_replace(), but the new file is made from these bytes. */
[[nodiscard]] bool transaction_write(struct transaction *transaction, const char *path,
                                     const GString *bytes, const char *keep, struct error *err);
