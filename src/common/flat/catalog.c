#include "flat/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "flat/clip.h"

struct parser {
    struct catalog *catalog;
    int folder, depth;
};

static struct text_extent note_caption(struct catalog *catalog, const struct catalog_item *item,
                                       const char *text) {
    struct text_extent own = text_extent_of(text), *most = &catalog->folders[item->folder].captions;
    *most = text_extent_max(*most, own);
    return own;
}

static bool read_own_shape(struct catalog *catalog, const struct catalog_item *item,
                           const char *text) {
    char *rest;
    long index = strtol(text, &rest, 10), aspect = strtol(rest, NULL, 10);
    if (index < 0 || index >= item->picture_count)
        return false;
    catalog->pictures[item->first_picture + index].aspect =
        (int)CLAMP_TO(aspect, 0, 100L * ASPECT_ONE);
    return true;
}

static bool read_about_picture(struct catalog *catalog, struct catalog_item *item, char tag,
                               const char *text) {
    if (item->picture_count == 0)
        return false;
    struct catalog_picture *picture = &catalog->pictures[catalog->picture_count - 1];
    switch (tag) {
    case TAG_BROKEN:
        picture->is_broken = true;
        return true;
    case TAG_FACE:
        picture->face = text[0] - '0';
        return picture->face >= 0 && picture->face < FACE_COUNT;
    case TAG_OWN_CAPTION:
        picture->caption = text;
        picture->reading_s = (float)text_reading_s(note_caption(catalog, item, text));
        item->has_captions |= text[0] != '\0';
        return true;
    case TAG_PAGE:
        picture->is_page = true;
        return true;
    case TAG_VIDEO:
    case TAG_ANIMATION:
        picture->clip_ns = strtoll(text, NULL, 10);
        picture->is_animation = tag == TAG_ANIMATION;
        item->has_clips = true;
        return picture->clip_ns >= CLIP_LENGTH_MIN_NS && picture->clip_ns <= CLIP_LENGTH_MAX_NS;
    default:
        return false;
    }
}

static bool read_about_item(struct catalog *catalog, char tag, const char *text) {
    if (catalog->item_count == 0)
        return false;
    struct catalog_item *item = &catalog->items[catalog->item_count - 1];
    if (tag == TAG_PICTURE) {
        catalog->pictures[catalog->picture_count++] = (struct catalog_picture){
            .path = text, .path_hash = hash_text(HASH_START, text), .face = -1, .aspect = -1};
        item->picture_count++;
    } else if (tag == TAG_SHARED_SHAPE || tag == TAG_COMMONEST_SHAPE) {
        long aspect = strtol(text, NULL, 10);
        item->aspect = (int)CLAMP_TO(aspect, ASPECT_MIN, ASPECT_MAX);
        item->shares_aspect = tag == TAG_SHARED_SHAPE;
    } else if (tag == TAG_OWN_CAPTION && item->model) {
        item->model_caption = text;
        note_caption(catalog, item, text);
    } else if (tag == TAG_OWN_SHAPE) {
        return read_own_shape(catalog, item, text);
    } else {
        return read_about_picture(catalog, item, tag, text);
    }
    return true;
}

static bool read_about_sidecar(struct catalog *catalog, char tag, const char *text) {
    if (tag == TAG_SIDECAR)
        catalog->sidecars[catalog->sidecar_count++].path = text;
    else if (catalog->sidecar_count == 0)
        return false;
    else if (tag == TAG_OWNER)
        catalog->sidecars[catalog->sidecar_count - 1].owner = text;
    else
        catalog->sidecars[catalog->sidecar_count - 1].why = text;
    return true;
}

static bool read_record(struct parser *parser, char tag, const char *text) {
    struct catalog *catalog = parser->catalog;
    if (tag == TAG_SIDECAR || tag == TAG_OWNER || tag == TAG_WHY)
        return read_about_sidecar(catalog, tag, text);
    if (tag == TAG_FOLDER) {
        catalog->folders[catalog->folder_count] =
            (struct catalog_folder){.path = text, .parent = parser->folder};
        parser->folder = catalog->folder_count++;
        return ++parser->depth <= CATALOG_DEPTH_MAX + 1;
    }
    if (parser->folder < 0)
        return false;
    struct catalog_folder *folder = &catalog->folders[parser->folder];
    switch (tag) {
    case TAG_FOLDER_END:
        parser->folder = folder->parent;
        parser->depth--;
        return true;
    case TAG_SETTINGS_PATH:
        folder->settings_path = text;
        return true;
    case TAG_SETTINGS:
        folder->settings = text;
        catalog->settings_hash = hash_text(hash_text(catalog->settings_hash, folder->path), text);
        return folder->settings_path != NULL;
    case TAG_SETTINGS_PROBLEM:
        return problems_add_packed(&catalog->settings_problems, text);
    case TAG_CAPTION:
        folder->caption = text;
        return true;
    case TAG_SCHEDULED:
    case TAG_WITHHELD:
        folder->is_withheld = tag == TAG_WITHHELD;
        folder->schedule = text[0] || folder->is_withheld ? text : folder->settings;
        catalog->scheduled_count++;
        return folder->schedule != NULL;
    case TAG_BACKDROP:
        folder->backdrop = text;
        return true;
    case TAG_LOGO:
        folder->logo = text;
        return true;
    case TAG_FONT:
        folder->font = text;
        return true;
    case TAG_MODEL:
    case TAG_CUBE:
        catalog->model_count += tag == TAG_MODEL;
        catalog->items[catalog->item_count++] = (struct catalog_item){
            .folder = parser->folder,
            .model = tag == TAG_MODEL ? text : NULL,
            .first_picture = catalog->picture_count,
            .path_hash = hash_text(HASH_START, tag == TAG_MODEL ? text : folder->path)};
        return true;
    default:
        return read_about_item(catalog, tag, text);
    }
}

bool catalog_parse(const uint8_t *bytes, size_t size, struct catalog *catalog, struct error *err) {
    *catalog = (struct catalog){0};
    const char *start = (const char *)bytes, *end = start + size;
    size_t folders = 0, items = 0, pictures = 0, sidecars = 0;
    bool ok = size > 0 && end[-1] == '\0';
    for (const char *at = start; ok && at < end; at += strlen(at) + 1) {
        folders += *at == TAG_FOLDER;
        items += *at == TAG_MODEL || *at == TAG_CUBE;
        pictures += *at == TAG_PICTURE;
        sidecars += *at == TAG_SIDECAR;
        ok = folders + items + pictures <= 4 * CATALOG_FILES_MAX;
    }
    catalog->folders = alloc_zeroed(folders, sizeof *catalog->folders);
    catalog->items = alloc_zeroed(items, sizeof *catalog->items);
    catalog->pictures = alloc_zeroed(pictures, sizeof *catalog->pictures);
    catalog->sidecars = alloc_zeroed(sidecars, sizeof *catalog->sidecars);

    struct parser parser = {catalog, -1, 0};
    for (const char *at = start; ok && at < end; at += strlen(at) + 1)
        ok = read_record(&parser, at[0], at + 1);
    return ok || error_set(err, "the list of the folder's files is broken");
}

void catalog_clear(struct catalog *catalog) {
    free(catalog->folders);
    free(catalog->items);
    free(catalog->pictures);
    free(catalog->sidecars);
    problems_clear(&catalog->settings_problems);
    *catalog = (struct catalog){0};
}
