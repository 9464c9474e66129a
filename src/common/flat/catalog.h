/* What a content folder holds. The body is a row of records, each a tag, a text and a NUL. */
#pragma once

#include "base/look.h"
#include "base/problems.h"
#include "base/text_extent.h"

#define CATALOG_FILES_MAX 10000
#define CATALOG_DEPTH_MAX 16

enum catalog_tag {
    TAG_FOLDER = '(', /* its path; what follows belongs to it */
    TAG_FOLDER_END = ')',
    TAG_SETTINGS_PATH = 's',
    TAG_SETTINGS = 'S',         /* the text of that file */
    TAG_SETTINGS_PROBLEM = '!', /* packed */
    TAG_SCHEDULED = 'W', /* settings that say when the folder plays; if empty, the folder's own */
    TAG_WITHHELD = 'X',  /* no text: the folder may have dates that cannot be obeyed */
    TAG_CAPTION = 'C',
    TAG_BACKDROP = 'D', /* these three are paths */
    TAG_LOGO = 'L',
    TAG_FONT = 'T',

    /* These may come anywhere. */
    TAG_SIDECAR = 'i', /* the path of a file that does not play */
    TAG_OWNER = 'o',   /* the model that uses the side file before; empty for a setting */
    TAG_WHY = 'y',     /* why the side file before is left out, for the owner */

    TAG_MODEL = 'M',       /* starts an item */
    TAG_CUBE = 'Q',        /* starts an item, whose pictures follow */
    TAG_PICTURE = 'P',     /* its path */
    TAG_BROKEN = 'B',      /* no text: the picture before cannot be decoded as it is now */
    TAG_FACE = 'F',        /* a digit: the picture before is named after this face */
    TAG_OWN_CAPTION = 'c', /* of the picture or model before */
    /* The commonest shape among the item's photos, in ASPECT_ONEs, and one that most of them share.
     * An item of logos has neither. */
    TAG_COMMONEST_SHAPE = 'h',
    TAG_SHARED_SHAPE = 'H',
};

/* Texts point into the file. Those that are absent are NULL. */
struct catalog_folder {
    const char *path, *settings_path, *settings, *caption, *backdrop, *logo, *font;
    const char *schedule; /* the text of settings that say when it plays, unless that is always */
    int parent;           /* an earlier index, or -1 */
    bool is_withheld;
};

/* A file that several models use is listed once for each. */
struct catalog_sidecar {
    const char *path, *owner, *why;
};

struct catalog_picture {
    const char *path, *caption;
    uint64_t path_hash;
    int face; /* or -1 */
    bool is_broken;
};

struct catalog_item {
    int folder;
    const char *model, *model_caption;
    int first_picture, picture_count;
    uint64_t path_hash; /* of its model, or else of its folder */
    int aspect;         /* the commonest, or 0 */
    bool shares_aspect;
    struct text_extent captions; /* the most that its pictures' own need */
};

struct catalog {
    struct catalog_folder *folders;
    struct catalog_item *items;
    struct catalog_picture *pictures;
    struct catalog_sidecar *sidecars;
    int folder_count, item_count, picture_count, model_count, scheduled_count, sidecar_count;
    struct problems settings_problems;
    uint64_t settings_hash; /* of all the folders' settings */
};

/* Call catalog_clear() either way. */
bool catalog_parse(const uint8_t *bytes, size_t size, struct catalog *catalog, struct error *err);
void catalog_clear(struct catalog *catalog);
