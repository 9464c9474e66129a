#include "remote/pictures/wanted.h"

#include <string.h>

#include "base/path.h"

bool wanted_is_drawn(const char *path) {
    return path_is_model(path) || path_is_shader(path);
}

/* A model or a drawing may lack a file, so it is tried again when other files change. */
struct thumbnail_request wanted_import(const struct listing *listing,
                                       const struct listed_file *file) {
    bool needs_others = path_has_extension(file->entry->path, ".gltf .obj .ply .svg");
    return (struct thumbnail_request){listing->top, file->sample,
                                      hash_text(file->entry->version, file->sample),
                                      .others_version = needs_others ? listing->media_version : 0};
}

struct thumbnail_request wanted_thumbnail(const struct listing *listing,
                                          const struct listed_file *file) {
    return wanted_is_drawn(file->sample)
               ? wanted_preview(listing, file->sample, THUMBNAIL_PX, THUMBNAIL_PX)
               : wanted_import(listing, file);
}

static uint64_t add_text(uint64_t hash, const char *text) {
    return hash_text(hash, text ? text : "") + 1;
}

static uint64_t add_file(uint64_t hash, const struct listing *listing, const char *path) {
    const struct listed_file *file = path ? listing_find(listing, listing->top, path) : NULL;
    return file ? hash_bytes(hash, &file->entry->stamp, sizeof file->entry->stamp) : hash + 1;
}

static uint64_t add_item(uint64_t hash, const struct listing *listing,
                         const struct catalog_item *item) {
    const struct catalog *catalog = &listing->inspection->catalog;
    const int shape[] = {item->aspect, item->shares_aspect, item->has_captions};
    hash = add_text(hash_bytes(hash, shape, sizeof shape), item->model_caption);
    for (int i = item->folder; i >= 0; i = catalog->folders[i].parent) {
        const struct catalog_folder *folder = &catalog->folders[i];
        hash = add_text(add_text(hash, folder->settings), folder->caption);
        hash = hash_bytes(hash, &folder->captions, sizeof folder->captions);
        const char *const brand[] = {folder->backdrop, folder->logo, folder->font};
        for (int role = 0; role < COUNT_OF(brand); role++)
            hash = add_file(hash, listing, brand[role]);
    }
    return hash;
}

/* The catalog's picture with this path, if the item has it. */
static const struct catalog_picture *
find_picture(const struct catalog *catalog, const struct catalog_item *item, const char *path) {
    for (int i = 0; i < item->picture_count; i++)
        if (strcmp(catalog->pictures[item->first_picture + i].path, path) == 0)
            return &catalog->pictures[item->first_picture + i];
    return NULL;
}

/* The pictures beside the one in front are in view if the box spins. */
static uint64_t add_neighbours(uint64_t hash, const struct listing *listing,
                               const struct catalog_item *item, const struct catalog_picture *own) {
    const struct catalog_picture *first =
        &listing->inspection->catalog.pictures[item->first_picture];
    for (int step = -1; step < FACE_COUNT - 1; step++)
        hash =
            add_file(hash, listing,
                     first[(own - first + item->picture_count + step) % item->picture_count].path);
    return add_text(hash, own->caption) + (item->picture_count > 1);
}

static uint64_t look_of(const struct listing *listing, const char *path) {
    if (!listing->inspection || !path[0])
        return listing->version;
    const struct catalog *catalog = &listing->inspection->catalog;
    uint64_t hash = listing->settings_hash;
    for (const struct catalog_item *item = catalog->items;
         item < catalog->items + catalog->item_count; item++) {
        const struct catalog_picture *picture = find_picture(catalog, item, path);
        if (picture)
            hash = add_neighbours(hash, listing, item, picture);
        if (picture || g_strcmp0(item->model, path) == 0)
            hash = add_item(hash, listing, item);
    }
    for (int i = 0; i < catalog->sidecar_count; i++) {
        const char *owner = catalog->sidecars[i].owner;
        if (owner && (!owner[0] || strcmp(owner, path) == 0))
            hash = add_file(hash, listing, catalog->sidecars[i].path);
    }
    return hash;
}

struct thumbnail_request wanted_preview(const struct listing *listing, const char *path,
                                        int width_px, int height_px) {
    const struct listed_file *file = listing_find(listing, listing->top, path);
    const int size[] = {width_px, height_px};
    return (struct thumbnail_request){
        listing->top, path, hash_text(file ? file->entry->version : 0, path),
        .view = {listing->settings, width_px, height_px},
        .look = hash_bytes(look_of(listing, path), size, sizeof size)};
}

const char *wanted_page(const struct listing *listing, const char *inner, int64_t page) {
    const struct catalog *catalog = listing->inspection ? &listing->inspection->catalog : NULL;
    for (int i = 0; catalog && page > 0 && i < catalog->item_count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        for (int p = 0; p < (item->model ? 1 : item->picture_count); p++) {
            const struct catalog_picture *picture =
                item->model ? NULL : &catalog->pictures[item->first_picture + p];
            const char *path = picture ? picture->path : item->model;
            if ((!picture || !picture->is_broken) &&
                (!inner[0] || path_is_within(listing_inner(listing, path), inner)) && --page == 0)
                return path;
        }
    }
    return NULL;
}
