/* A listing of every file in the content, with its role and its problem according to the helper's
 * catalog. */
#pragma once

#include "control/json.h"
#include "remote/remote.h"
#include "store/inspect.h"
#include "store/tree.h"

struct listed_file {
    const struct tree_entry *entry;
    const char *kind; /* as docs/api.md lists them */
    /* The absolute path of the picture or model that stands for the file: the file itself, or the
     * first that plays from inside a zip or PDF. NULL if there is none. */
    const char *sample;
    const char *caption;           /* or NULL */
    const struct problem *problem; /* or NULL */
    const char *note;              /* why it is left out without being a problem, or NULL */
    const char *owner;             /* the model that uses it; empty if a setting does; or NULL */
    int page_count;                /* of the pictures and models that it is or holds */
    int64_t clip_ns;               /* the length of a clip, or 0 */
    int folder;                    /* a folder's index in the catalog, or -1 */
    bool is_withheld;              /* of a folder */
};

struct listing {
    char *top;
    char *settings;         /* the path of the main settings, or NULL */
    uint64_t settings_hash; /* of their bytes */
    GArray *entries;
    struct asset *inspection;  /* the helper's result; NULL if the helper failed */
    struct problems failure;   /* why the helper failed, which is then every file's problem */
    struct listed_file *files; /* one for each entry */
    struct listed_file root;   /* the content folder itself */
    GHashTable *by_path;       /* of the root too */
    uint64_t version;          /* changes when any file changes */
    uint64_t media_version;    /* the same, but it ignores text files */
};

/* Returns the current listing, which is shared for as long as no file changes. Release it, and do
 * not modify it. */
struct listing *listing_take(struct remote *remote, struct error *err);
/* As listing_take(), but an older listing will do if the file at path has not changed since. */
struct listing *listing_recall(struct remote *remote, const char *path, struct error *err);
void listing_release(struct listing *listing);
typedef struct listing listing_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(listing_handle, listing_release)

/* A path from the catalog, made relative to the content folder. */
const char *listing_inner(const struct listing *listing, const char *path);

/* The file that path names, or the zip or PDF that path leads into, or NULL. path starts with top,
 * which is any name for the content folder. */
struct listed_file *listing_find(const struct listing *listing, const char *top, const char *path);

/* Sets the members "caption" and "caption_revision", if the file or folder has a caption. */
void listing_describe_caption(const struct listed_file *file, json_object *row);
