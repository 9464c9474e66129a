/* Making an earlier version, or a backup, current. What was current stays in the history. */
#pragma once

#include "store/history.h"
#include "store/source.h"

/* The version that the page's "Bring back the previous version" would restore, or 0. It needs no
 * lock.
 */
int restore_find_previous(const struct store *store);

/* err->code is ENOENT if there is no such version. */
bool restore_version(struct history *history, int number, struct error *err);

/* Checks whether a backup can be restored, before it is copied. If not, err->code is EBADMSG. */
bool restore_check_backup(struct source *backup, struct error *err);

/* The draft must hold the backup's files. For a backup from a stick, sources is committed with the
 * version, which is not protected. For a backup from the page, sources is NULL. */
bool restore_backup(struct history *history, struct source *backup, struct draft *draft,
                    GKeyFile *sources, struct error *err);

/* On an installed system, makes the zip from a link current, with these main settings. */
bool restore_link_in_place(struct history *history, struct source *zip, struct draft *draft,
                           const char *settings, struct error *err);
