/* The owner's files in a folder and below it. Links, litter and set-up files do not count. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

#include "base/error.h"

#define SETTINGS_NAME "kmspin.conf"

struct tree_entry {
    char *path; /* from the top */
    int64_t bytes;
    uint64_t version; /* changes with the file, for as long as the board stays on */
    bool is_folder;
};

/* In the order in which they play, each folder before what is in it. A folder that is not there is
 * empty. NULL if any of it cannot be read, or if it is over the limits of a content folder. */
GArray *tree_list(const char *top, struct error *err);

/* Whether a name is one that tree_list() passes over. */
bool tree_leaves_out(const char *name);

/* Of the files, quickly. It stops at the limit of a content folder. */
int tree_count(const char *top);

uint64_t tree_version_of(const struct stat *info);
int64_t tree_bytes(const GArray *entries);
