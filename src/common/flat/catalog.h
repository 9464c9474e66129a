/* The list of what a content folder contains. The body of its flat file is a sequence of
 * records, each made of a tag, a text and a NUL. */
#pragma once

#include "base/look.h"
#include "base/problems.h"
#include "base/text_extent.h"

#define CATALOG_FILES_MAX 10000
#define CATALOG_DEPTH_MAX 16

enum catalog_tag {
    TAG_FOLDER = '(', /* its path; the records up to TAG_FOLDER_END belong to it */
    TAG_FOLDER_END = ')',
    TAG_SETTINGS_PATH = 's',
    TAG_SETTINGS = 'S',         /* the text of the settings file */
    TAG_SETTINGS_PROBLEM = '!', /* in the form that problems_add_packed() reads */
    /* The text is settings that say when the folder plays. If it is empty, the folder's own
     * settings say so. */
    TAG_SCHEDULED = 'W',
    TAG_WITHHELD = 'X', /* no text: the folder may have dates that cannot be obeyed */
    TAG_CAPTION = 'C',
    TAG_BACKDROP = 'D', /* this and the next two tags have a path */
    TAG_LOGO = 'L',
    TAG_FONT = 'T',

    /* These three tags may come anywhere. */
    TAG_SIDECAR = 'i', /* the path of a file that does not play */
    TAG_OWNER = 'o',   /* the model that uses the preceding sidecar; empty if a setting does */
    TAG_WHY = 'y',     /* tells the owner why the preceding sidecar is left out */

    TAG_MODEL = 'M',       /* starts an item */
    TAG_CUBE = 'Q',        /* starts an item, whose pictures follow */
    TAG_PICTURE = 'P',     /* its path */
    TAG_BROKEN = 'B',      /* no text: the preceding picture cannot be decoded as it is now */
    TAG_FACE = 'F',        /* a digit: the preceding picture is named after this face */
    TAG_OWN_CAPTION = 'c', /* of the preceding picture or model */
    TAG_PAGE = 'p',  /* no text: the preceding picture is a PDF's page or a shader, and so fills the
                        screen whatever its shape */
    TAG_VIDEO = 'V', /* the preceding picture is a video; the text is its length in ns */
    TAG_ANIMATION = 'A', /* the same for an animated picture */
    /* The text is "INDEX ASPECT": one of the item's pictures, and its aspect ratio times
     * ASPECT_ONE. The ratio is 0 for a logo that cannot fill the screen. A large folder has it only
     * for a sample. */
    TAG_OWN_SHAPE = 'a',
    /* The text is the commonest aspect ratio among the item's photos, times ASPECT_ONE.
     * The tag is TAG_SHARED_SHAPE if most of the photos have that ratio. An item of
     * logos has neither tag. */
    TAG_COMMONEST_SHAPE = 'h',
    TAG_SHARED_SHAPE = 'H',
};

/* The strings point into the file. An absent string is NULL. */
struct catalog_folder {
    const char *path, *settings_path, *settings, *caption, *backdrop, *logo, *font;
    const char *schedule; /* the settings that say when it plays; NULL if it always does */
    int parent;           /* an earlier index, or -1 */
    bool is_withheld;
    struct text_extent
        captions; /* the most space that a caption of its own pictures and models needs */
};

/* A file that several models use is listed once for each. */
struct catalog_sidecar {
    const char *path, *owner, *why;
};

struct catalog_picture {
    const char *path, *caption;
    uint64_t path_hash;
    int face;        /* or -1 */
    int aspect;      /* as in TAG_OWN_SHAPE; -1 if it has not been measured */
    float reading_s; /* for its caption */
    int64_t clip_ns; /* the length of a video or an animated picture; otherwise 0 */
    bool is_broken, is_page, is_animation;
};

struct catalog_item {
    int folder;
    const char *model, *model_caption;
    int first_picture, picture_count;
    uint64_t path_hash; /* of its model, or else of its folder */
    int aspect;         /* the commonest aspect ratio of its photos, or 0 */
    bool shares_aspect;
    bool has_captions; /* a picture of it has its own caption */
    bool has_clips;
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

/* Call catalog_clear() afterwards, even after a failure. */
bool catalog_parse(const uint8_t *bytes, size_t size, struct catalog *catalog, struct error *err);
void catalog_clear(struct catalog *catalog);
