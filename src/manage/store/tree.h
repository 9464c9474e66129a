/* Lists the owner's files in a folder and below it, in order to copy, count or serve them. Litter,
 * set-up files and links that lead out of the folder are left out.
 *
 * catalog/folder_tree.h lists what plays instead: it looks into zips, and skips what it cannot
 * read. Here an incomplete listing is a failure, as a copy made from it would lose files. Both take
 * the rules for litter and order from content/. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

#include "base/error.h"

struct tree_entry {
    char *path; /* from the top */
    int64_t bytes;
    uint64_t version; /* changes with the file, for as long as the board stays on */
    uint64_t stamp;   /* a digest of its time stamps, which survive a restart */
    bool is_folder;
};

/* Returns an array of struct tree_entry in playing order, each folder before what is in it. A
 * missing folder counts as empty. Returns NULL if any part cannot be read, or if the folder is over
 * the limits of a content folder. */
GArray *tree_list(const char *top, struct error *err);

/* Whether a name is one that tree_list() passes over. */
bool tree_leaves_out(const char *name, bool is_folder);

/* Whether tree_list() follows the link at path. */
bool tree_follows(const char *path, const char *top);

/* The names in one folder, less those that are left out, in any order. NULL if it cannot be read.
 */
GPtrArray *tree_names(const char *folder, struct error *err);

/* Like tree_names(), but without the folders. */
GPtrArray *tree_file_names(const char *folder, struct error *err);

/* Creates the folder to, with hard links to the files in the folder from. A file in the store is
 * only ever replaced, and never written into, so two versions can share it. */
bool tree_share(const char *from, const char *to, struct error *err);

/* Calls visit() for each symbolic link in the folder and below it, until visit() returns false. */
typedef bool tree_link_fn(void *context, const char *path, const char *target);
bool tree_visit_links(const char *folder, tree_link_fn *visit, void *context);

/* Counts the files quickly, and stops once they are over the limit of a content folder. */
int tree_count(const char *top);

uint64_t tree_version_of(const struct stat *info);
uint64_t tree_stamp_of(const struct stat *info);
