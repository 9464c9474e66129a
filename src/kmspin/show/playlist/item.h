/* One item of the playlist, with all that is needed to show it. It is worked out from the settings
 * and the catalog alone, and points to nothing. */
#pragma once

#include "flat/catalog.h"
#include "scene/layout.h"
#include "settings/settings.h"

/* Each kind has its operations in show/items. */
enum item_kind {
    ITEM_CUBE,
    ITEM_MODEL,
    ITEM_EMPTY, /* nothing is scheduled for this time, which leaves the backdrop and the logo */
};

struct item_file {
    char path[PATH_MAX]; /* empty for none */
    bool is_confined; /* it must lie inside the item's root, as the main settings did not name it */
};

struct item_face {
    enum {
        FACE_BUILT_IN,
        FACE_PLAIN,
        FACE_FROM_FILE,
        FACE_FROM_ALBUM, /* such faces show the folder's pictures, one after another */
    } kind;
    bool is_pinned; /* its file's name, or a setting for this face, puts the picture here */
    struct item_file file;
    char caption[CAPTION_SIZE];
};

struct item_cube {
    struct item_face faces[FACE_COUNT];
    struct item_file lighting; /* material.shader */
    enum fit fit;
    enum picture_layout layout;
    bool has_own_rests;      /* see item_rest_s() */
    bool is_pause_fixed;     /* only a clip has a rest of its own */
    int64_t longest_clip_ns; /* 0 if it has no clip */
    double screen_aspect,
        common_aspect; /* the second stands in for a picture that was not measured */
};

struct item_model {
    char path[PATH_MAX];
    enum up_axis up;
    int max_triangles; /* 0 for what suits the GPU */
    char animation[ANIMATION_NAME_SIZE];
    struct item_file environment;
};

struct item {
    enum item_kind kind;
    union {
        struct item_cube cube;
        struct item_model model;
    };

    uint64_t identity; /* stays the same across changes of content; 0 if it is not from a folder */
    bool is_scheduled; /* it has a schedule, or an exclusive folder may displace it */
    int64_t duration_ns;
    bool has_sound;
    struct look look;
    char root[PATH_MAX]; /* the content folder, or the folder of a model that is shown alone */
    char hidden_picture[PATH_MAX]; /* the first picture for which no side is free, or empty */

    char caption[CAPTION_SIZE]; /* of the model, or of the pictures that have no caption of their
                                   own */
    bool is_caption_forced;     /* the command line has set it, so it replaces all other captions */
    struct item_file font, backdrop, logo;
    struct color_setting text_color;
    char qr[QR_SIZE], hint[CAPTION_SIZE];
    struct layout_needs needs;
};

/* What an item is worked out from. */
struct item_source {
    const struct item_settings *main;
    const struct content *content;
    const struct catalog *catalog;
    int folder;                      /* an index into the catalog's folders, or -1 */
    const struct catalog_item *own;  /* NULL if the item is not in the catalog */
    const bool *is_picture_left_out; /* for each of the catalog's pictures */
    int album_count;                 /* the number of pictures in the item's album */
    double screen_aspect;            /* of the screen that pictures are made for */
    bool is_empty;
};

void item_resolve(const struct item_source *source, struct item *item);

/* The transition to the next item is the last part of an item's visit. */
int64_t item_transition_ns(const struct item *item);

/* Applies the main settings, and then each folder's files and settings from the top down. */
void item_find_settings(const struct item_source *source, int folder,
                        struct item_settings *settings);
