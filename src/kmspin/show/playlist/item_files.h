/* Which files an item may read. Only the main settings may name a file outside the content folder.
 */
#pragma once

#include <string.h>

#include "show/playlist/item.h"

static inline bool item_is_from_folder(const struct item_source *source) {
    return source->own && source->content->kind == CONTENT_FOLDER;
}

static inline void item_file_set(struct item_file *file, const char *path, bool is_confined) {
    file->is_confined = is_confined;
    text_format(file->path, sizeof file->path, "%s", path);
}

static inline bool is_same_picture(const struct picture_setting *a,
                                   const struct picture_setting *b) {
    return a->kind == b->kind && (a->kind != PICTURE_FILE || strcmp(a->path, b->path) == 0);
}

/* main is the value of the same key in the main settings. */
static inline void item_file_from_setting(struct item_file *file,
                                          const struct picture_setting *setting,
                                          const struct picture_setting *main) {
    item_file_set(file, setting->kind == PICTURE_FILE ? setting->path : "",
                  !is_same_picture(setting, main));
}
