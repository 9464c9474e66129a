#include "app/content.h"

#include <string.h>

#include "app/settings.h"

void content_init(struct content *content, const struct options *options, struct library *library) {
    *content = (struct content){.options = options, .library = library};
}

static void drop_programme(struct content *content) {
    programme_destroy(content->programme);
    content->programme = NULL;
}

void content_clear(struct content *content) {
    drop_programme(content);
    library_give_back(content->library, content->listing);
    problems_clear(&content->mistakes);
    problems_clear(&content->problems);
}

void content_load(struct content *content, const struct config *config, bool retry_failed) {
    drop_programme(content);
    content->config = *config;
    struct config whole = *config;
    settings_finish(content->options, &whole);
    content->source = programme_find_source(content->options, &whole);

    struct entry *old = content->listing;
    struct import_request request = import_request_catalog(content->source.path);
    content->listing =
        content->source.is_folder ? library_borrow(content->library, &request) : NULL;
    library_give_back(content->library, old);
    library_refresh(content->library, retry_failed);
}

const struct catalog *content_catalog(const struct content *content) {
    return content->listing && content->listing->asset ? &content->listing->asset->catalog : NULL;
}

static bool is_default_folder(const char *path) {
    for (int i = 0; programme_default_folders[i]; i++)
        if (strcmp(path, programme_default_folders[i]) == 0)
            return true;
    return false;
}

bool content_finish(struct content *content) {
    if (content->programme || (content->listing && content->listing->is_pending))
        return false;
    problems_clear(&content->mistakes);
    problems_clear(&content->problems);
    library_report(content->listing, &content->problems);
    const struct catalog *catalog = content_catalog(content);
    content->programme = programme_create(content->options, &content->config, &content->source,
                                          catalog, &content->mistakes);
    if (catalog && catalog->item_count == 0 && !is_default_folder(content->source.path))
        problems_add(&content->problems, "%s: there is no picture or model in this folder",
                     content->source.path);
    for (int i = 0; catalog && i < catalog->picture_count; i++) {
        const struct catalog_picture *picture = &catalog->pictures[i];
        if (picture->is_broken && !library_holds(content->library, picture->path))
            programme_leave_out(content->programme, picture->path);
    }
    return true;
}

void content_watch(const struct content *content, struct watch *watch) {
    struct config whole = content->config;
    settings_finish(content->options, &whole);
    watch_add(watch, settings_path(content->options));
    watch_add(watch, content->source.path);
    watch_add(watch, whole.texture.path);
    for (int face = 0; face < FACE_COUNT; face++)
        watch_add(watch, whole.faces[face].path);
    for (int i = 0; programme_default_folders[i]; i++)
        watch_add(watch, programme_default_folders[i]);
    const struct catalog *catalog = content_catalog(content);
    for (int i = 0; catalog && i < catalog->folder_count; i++)
        watch_add_folder(watch, catalog->folders[i].path);
    library_watch(content->library, watch);
}
