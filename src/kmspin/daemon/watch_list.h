/* The paths that are watched for changes, apart from the content folder's tree, which the workers
 * watch. */
#pragma once

#include "assets/library.h"
#include "loader/watch.h"
#include "settings/settings.h"

struct watch_list {
    const struct settings *settings;
    const struct content *content;
    const struct library *library;
    const struct asset *catalog; /* may be NULL */
};

/* Watches every path whose change would change the show: those that the settings name, and the
 * files that loaded assets were made from. Returns whether one of them is new. */
bool watch_list_apply(struct watch *watch, struct watch_list list);

/* Changes whenever the library's part of that list does. It makes no system call. */
uint64_t watch_list_hash(struct watch_list list);
