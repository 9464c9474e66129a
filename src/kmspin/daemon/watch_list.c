#include "daemon/watch_list.h"

#include <string.h>

#include "base/path.h"
#include "settings/load.h"

typedef void path_fn(void *context, const char *path, bool may_be_folder);

static void visit_asset(const struct asset *asset, path_fn *visit, void *context) {
    struct flat_source source;
    for (size_t at = 0; asset && flat_next_source(asset->file.sources, &at, &source);)
        visit(context, source.path, source.digest.size == 0);
}

static void visit_sources(struct watch_list list, path_fn *visit, void *context) {
    bool is_folder = list.content->kind == CONTENT_FOLDER;
    if (!is_folder)
        visit_asset(list.catalog, visit, context);
    for (const struct library_entry *entry = NULL; (entry = library_next(list.library, entry));) {
        const struct import_request *request = entry->request;
        if (is_folder && strcmp(request->root, list.content->path) == 0)
            continue;
        /* A new watch has the content loaded again, which would clear the very problems that the
         * notice lists. So its fonts are not watched. */
        if (request->kind == IMPORT_NOTICE || request->kind == IMPORT_WARNING)
            continue;
        if (entry->has_failed && request->kind == IMPORT_MODEL)
            visit(context, request->root, true); /* it may be waiting for a file that it names */
        if (entry->has_failed && path_has_extension(request->subject, ".svg")) {
            char folder[PATH_MAX];
            path_folder(request->subject, folder);
            visit(context, folder, true);
        }
        visit_asset(entry->asset, visit, context);
    }
}

static void add_to_watch(void *watch, const char *path, bool may_be_folder) {
    watch_add(watch, path);
    if (may_be_folder)
        watch_add_folder(watch, path);
}

bool watch_list_apply(struct watch *watch, struct watch_list list) {
    const struct item_settings *settings = &list.settings->item;
    const struct content *content = list.content;
    watch_begin(watch);
    watch_add(watch, content->main_settings);
    watch_add(watch, list.settings->system_path);
    watch_add(watch, content->path);
    watch_add(watch, settings->texture.path);
    watch_add(watch, settings->backdrop.path);
    watch_add(watch, settings->logo.path);
    watch_add(watch, settings->shader);
    for (int face = 0; face < FACE_COUNT; face++)
        watch_add(watch, settings->faces[face].path);
    for (int i = 0; default_content_folders[i]; i++)
        watch_add(watch, default_content_folders[i]);
    visit_sources(list, add_to_watch, watch);
    return watch_end(watch);
}

static void add_to_hash(void *hash, const char *path, bool may_be_folder) {
    *(uint64_t *)hash = hash_text(*(uint64_t *)hash + may_be_folder, path);
}

uint64_t watch_list_hash(struct watch_list list) {
    uint64_t hash = HASH_START;
    visit_sources(list, add_to_hash, &hash);
    return hash;
}
