#include "flat/asset.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static bool parse_body(struct asset *asset, enum flat_kind kind, struct error *err) {
    const struct flat_file *file = &asset->file;
    switch (file->kind == kind ? kind : 0) {
    case FLAT_PICTURE:
        return picture_parse(file->body, file->body_bytes, &asset->picture, err);
    case FLAT_CATALOG:
        return catalog_parse(file->body, file->body_bytes, &asset->catalog, err);
    case FLAT_POSTER:
        return poster_parse(file->body, file->body_bytes, &asset->poster, err);
    case FLAT_ENVIRONMENT:
        return environment_parse(file->body, file->body_bytes, &asset->environment, err);
    case FLAT_MODEL:
        return model_parse(file->body, file->body_bytes, &asset->model, err);
    case FLAT_BYTES:
        return true;
    case FLAT_CLIP_MEMO:
    case FLAT_PACKED_PICTURE:
        break;
    }
    return error_set(err, "the imported data is of the wrong kind");
}

struct asset *asset_map(int fd, enum flat_kind kind, struct error *err) {
    struct stat info;
    void *map = fstat(fd, &info) == 0
                    ? mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                    : MAP_FAILED;
    if (map == MAP_FAILED) {
        error_system(err, errno, "cannot map the imported data");
        return NULL;
    }
    struct asset *asset = alloc_zeroed(1, sizeof *asset);
    asset->map = map;
    asset->map_bytes = (size_t)info.st_size;
    struct flat_file *file = &asset->file;
    if (!flat_parse(map, asset->map_bytes, file, err) || !parse_body(asset, kind, err)) {
        asset_destroy(asset);
        return NULL;
    }
    for (size_t at = 0; at < file->notes_bytes; at += strlen(file->notes + at) + 1)
        problems_add_packed(&asset->notes, file->notes + at);
    return asset;
}

void asset_destroy(struct asset *asset) {
    if (!asset)
        return;
    problems_clear(&asset->notes);
    if (asset->file.kind == FLAT_CATALOG)
        catalog_clear(&asset->catalog);
    else if (asset->file.kind == FLAT_MODEL)
        model_clear(&asset->model);
    munmap(asset->map, asset->map_bytes);
    free(asset);
}
