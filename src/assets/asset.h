/* An imported file, mapped and checked. */
#pragma once

#include "flat/file.h"
#include "flat/picture.h"

struct asset {
    void *map;
    size_t map_bytes;
    struct flat_file file;
    struct picture picture; /* if file.kind is FLAT_PICTURE */
};

/* Borrows fd, which may be closed on return. */
struct asset *asset_map(int fd, struct error *err);
void asset_destroy(struct asset *asset);

/* Adds what the import had to say about a file that it could still use. */
void asset_report_notes(const struct asset *asset, struct problems *problems);
