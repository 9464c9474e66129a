/* Where the owner's content, its history and its trash are. docs/deliveries.md has the rules and
 * the layout on the disk. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct store {
    const char *folder; /* of the versions and the trash; on the same mount as what is changed */
    /* On an image this is the card's folder, which cannot be written, and the current version is
     * shown in its place. On an installed system it is the current version, changed in place. */
    const char *content;
    bool is_in_place;

    /* These are for an installed system, and may be NULL. */
    const char *settings; /* the main settings, unless they are at the top of the content */
    const char *setup;    /* the file with the password, which may lie among the content */
    const char
        *other_trash; /* a trash folder on another mount, whose entries can still be undone */
};
