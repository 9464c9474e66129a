/* A cube or a model, with all that is needed to show it, from the settings and the catalog. Pure.
 */
#pragma once

#include "flat/catalog.h"
#include "scene/layout.h"
#include "settings/settings.h"

struct item_file {
    char path[PATH_MAX]; /* empty for none */
    bool is_confined;    /* to the item's root, as it was not the main settings that named it */
};

struct item_face {
    enum {
        FACE_BUILT_IN,
        FACE_PLAIN,
        FACE_FROM_FILE,
        FACE_TAKES_TURNS, /* with the other such faces, at the folder's pictures */
    } kind;
    bool is_pinned; /* by its file's name, or by a setting for this face */
    struct item_file file;
    char caption[CAPTION_SIZE];
};

/* It points to nothing. */
struct item {
    uint64_t identity; /* the same for the same item after a change of content; 0 outside folders */
    bool is_empty;     /* nothing plays at this time, which leaves the backdrop and the logo */
    bool is_scheduled;
    int64_t duration_ns;
    struct look look;
    char root[PATH_MAX]; /* the content folder, or that of a model named alone */

    struct item_face faces[FACE_COUNT];
    enum fit fit;
    char model[PATH_MAX];
    enum up_axis up;
    int max_triangles; /* 0 for what suits the GPU */
    char animation[ANIMATION_NAME_SIZE];
    struct item_file environment;

    char hidden_picture[PATH_MAX]; /* the first of those that no side is free for, or empty */
    char caption[CAPTION_SIZE];    /* of the model, or of pictures that have none of their own */
    bool is_caption_forced;        /* so that theirs are not shown */
    struct item_file font, backdrop, logo;
    struct color_setting text_color;
    char qr[QR_SIZE];
    struct layout_needs needs;
};

struct item_source {
    const struct item_settings *main;
    const struct content *content;
    const struct catalog *catalog;
    int folder;                      /* or -1 */
    const struct catalog_item *own;  /* NULL if the item is none of the catalog's */
    const bool *is_picture_left_out; /* for each of the catalog's */
    int turn_count;                  /* of pictures that can take turns */
    bool is_empty;
};

void item_resolve(const struct item_source *source, struct item *item);

/* The main settings, and then each folder's files and settings from the top down. */
void item_find_settings(const struct item_source *source, int folder,
                        struct item_settings *settings);

const char *item_caption_of(const struct item *item, const struct catalog_picture *picture);
