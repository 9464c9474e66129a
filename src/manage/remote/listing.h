/* Each file of the content, with what the helper's catalog makes of it. */
#pragma once

#include "remote/remote.h"
#include "store/inspect.h"
#include "store/tree.h"

struct listed_file {
    const struct tree_entry *entry;
    const char *kind;    /* as docs/api.md lists them */
    const char *sample;  /* the whole path of a picture or model that is it, or is in it; or NULL */
    const char *caption; /* or NULL */
    const struct problem *problem; /* or NULL */
    const char *note;              /* why it does not play, though it is no problem; or NULL */
    bool is_used;                  /* by a model or a setting */
    bool is_withheld;              /* of a folder */
};

struct listing {
    char *top;
    GArray *entries;
    struct asset
        *inspection; /* NULL if the helper failed; every file then has that as its problem */
    struct problems failure;
    struct listed_file *files; /* one for each entry */
    GHashTable *by_path;
    uint64_t version, media_version; /* the second leaves texts out */
};

/* The last is used again while no file has changed. Release it, and do not change it. */
struct listing *listing_take(struct remote *remote, struct error *err);
/* The same, but any that has this file as it is now will do. */
struct listing *listing_recall(struct remote *remote, const char *path, struct error *err);
void listing_release(struct listing *listing);
typedef struct listing listing_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(listing_handle, listing_release)

/* The file that a path names or leads into, when the content folder is named top. Or NULL. */
struct listed_file *listing_find(const struct listing *listing, const char *top, const char *path);
