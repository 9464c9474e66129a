/* A flat file that has been mapped into memory and checked. */
#pragma once

#include "flat/catalog.h"
#include "flat/environment.h"
#include "flat/file.h"
#include "flat/model.h"
#include "flat/poster.h"

struct asset {
    void *map;
    size_t map_bytes;
    struct flat_file file;
    struct problems notes; /* the problems that did not stop the import */
    union {                /* file.kind says which member is valid */
        struct picture picture;
        struct catalog catalog;
        struct model model;
        struct poster poster;
        struct environment environment;
    };
};

/* The caller keeps fd, and may close it as soon as this returns. */
struct asset *asset_map(int fd, enum flat_kind kind, struct error *err);
void asset_destroy(struct asset *asset);

/* The address of the asset's picture, model or environment, as a draw list refers to it. */
static inline const void *asset_part(const struct asset *asset) {
    return &asset->picture; /* the members of a union share one address */
}

/* Whether the asset, which may be NULL, is the first frame of a clip. */
static inline bool asset_is_clip(const struct asset *asset) {
    return asset && asset->file.kind == FLAT_PICTURE && picture_is_clip(&asset->picture);
}
