/* Copying a stick or a backup into a draft. Files that the board has already are shared. */
#pragma once

#include "store/history.h"
#include "store/source.h"

struct intake {
    const struct store *store;
    struct source *source;
    struct draft *draft;
    /* May be NULL. */
    const struct progress_listener *progress;
};

/* Call this without the lock, as it is slow. The settings files at the top are copied only from a
 * backup. Nothing is removed to make space until every byte of the source has been read once. */
bool intake_copy(const struct intake *intake, struct error *err);
