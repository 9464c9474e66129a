/* Where the owner's content, its history and its trash are. docs/deliveries.md has the rules and
 * the layout on the disk. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct store {
    /* Holds the versions and the trash. It is on the same mount as the files that are changed. */
    const char *folder;
    /* On an image this is the SD card's folder, which is read-only, and the current version is
     * shown in its place. On an installed system this folder is the current version, and is changed
     * in place. */
    const char *content;
    bool is_in_place;

    /* These are for an installed system, and may be NULL. */
    const char *settings; /* the main settings, unless they are at the top of the content */
    const char *setup;    /* the file with the password, which may lie among the content */
    /* A trash folder on another mount, whose entries can still be put back. */
    const char *other_trash;
};
