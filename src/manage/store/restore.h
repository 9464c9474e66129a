/* Making an earlier version, or a backup, current. What was current stays in the history. */
#pragma once

#include "store/history.h"
#include "store/source.h"

/* The version that Bring back would restore, or 0. It needs no lock. */
int restore_find_previous(const struct store *store);

/* err->code is ENOENT if there is no such version. */
bool restore_version(struct history *history, int number, struct error *err);

/* Before a backup is copied: whether it can be restored. If not, err->code is EBADMSG. */
bool restore_check_backup(struct source *backup, struct error *err);

/* The draft holds the backup's files. A backup that has come by stick is a plain copy, and is
 * committed with the stick's sources; these are NULL for one that has come by the page. */
bool restore_backup(struct history *history, struct source *backup, struct draft *draft,
                    GKeyFile *sources, struct error *err);
