/* An imported file, mapped and checked. */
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
    struct problems notes; /* what the import had to say about a file that it could still use */
    /* The one that file.kind names; the others are empty. */
    struct picture picture;
    struct catalog catalog;
    struct model model;
    struct poster poster;
    struct environment environment;
};

/* Borrows fd, which may be closed on return. */
struct asset *asset_map(int fd, enum flat_kind kind, struct error *err);
void asset_destroy(struct asset *asset);
