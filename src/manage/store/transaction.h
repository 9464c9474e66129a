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

/* Makes an empty file, unless there is one. That takes no room on a full disk. */
[[nodiscard]] bool transaction_mark(struct transaction *transaction, const char *path,
                                    struct error *err);

/* Of a file or a folder, to a name that is free. */
[[nodiscard]] bool transaction_move(struct transaction *transaction, const char *from,
                                    const char *to, struct error *err);

/* The same for many names, from one folder to another, with one sync for them all. */
[[nodiscard]] bool transaction_move_all(struct transaction *transaction, const char *from,
                                        const char *to, const GPtrArray *names, struct error *err);

/* Moves a file or a link over whatever is at to. If keep is not NULL, the old file gets that name.
 */
[[nodiscard]] bool transaction_replace(struct transaction *transaction, const char *from,
                                       const char *to, const char *keep, struct error *err);

/* The same with these bytes. */
[[nodiscard]] bool transaction_write(struct transaction *transaction, const char *path,
                                     const GString *bytes, const char *keep, struct error *err);
