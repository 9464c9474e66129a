#include "app/programme.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/settings.h"
#include "base/clock.h"
#include "base/file.h"

const char *const programme_default_folders[] = {"/boot/firmware/kmspin", "/srv/kmspin", NULL};

struct programme {
    const struct options *options;
    struct config config;
    struct picture_setting texture; /* as the main file and the command line set it */
    struct source source;
    struct catalog catalog; /* empty unless the source is a folder with something in it */
    bool *is_left_out;      /* for each of the catalog's pictures */
    int64_t *durations_ns;
    int count;
};

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

struct source programme_find_source(const struct options *options, const struct config *config) {
    const char *path = options->content   ? options->content
                       : config->model[0] ? config->model
                                          : config->content_path;
    for (int i = 0; !path[0] && !config->texture.kind && programme_default_folders[i]; i++)
        if (is_folder(programme_default_folders[i]))
            path = programme_default_folders[i];
    struct source source = {.is_folder = is_folder(path),
                            .is_model = is_model_name(path) || path == config->model};
    text_format(source.path, sizeof source.path, "%s", path);
    return source;
}

static bool has_own_settings(const struct programme *programme, int folder) {
    const struct catalog_folder *own = &programme->catalog.folders[folder];
    return own->settings && !file_is_same(own->settings_path, settings_path(programme->options));
}

/* The main file, each folder's from the top down, and then the command line. */
static void apply_folders(const struct programme *programme, int folder, struct config *config,
                          struct problems *mistakes) {
    if (folder < 0) {
        *config = programme->config;
        config->model[0] = '\0'; /* CONTENT has won over it */
        return;
    }
    const struct catalog_folder *own = &programme->catalog.folders[folder];
    apply_folders(programme, own->parent, config, mistakes);
    if (has_own_settings(programme, folder))
        config_apply_folder_text(config, own->settings, own->settings_path, mistakes);
    if (own->caption)
        text_format(config->caption, sizeof config->caption, "%s", own->caption);
}

static void folder_config(const struct programme *programme, int folder, struct config *config,
                          struct problems *mistakes) {
    apply_folders(programme, folder, config, mistakes);
    char model[PATH_MAX];
    memcpy(model, config->model, sizeof model);
    settings_finish(programme->options, config);
    memcpy(config->model, model, sizeof model);
}

static void find_durations(struct programme *programme, struct problems *mistakes) {
    const struct catalog *catalog = &programme->catalog;
    double *seconds = alloc_zeroed((size_t)catalog->folder_count + 1, sizeof *seconds);
    struct config config;
    for (int i = -1; i < catalog->folder_count; i++) {
        if (i < 0 || has_own_settings(programme, i)) {
            folder_config(programme, i, &config, mistakes);
            seconds[i + 1] = config.seconds;
            if (i < 0)
                programme->texture = config.texture;
        } else {
            seconds[i + 1] = seconds[catalog->folders[i].parent + 1];
        }
    }
    for (int i = 0; i < programme->count; i++)
        programme->durations_ns[i] =
            llround(seconds[catalog->item_count ? catalog->items[i].folder + 1 : 0] * NS_PER_S);
    free(seconds);
}

struct programme *programme_create(const struct options *options, const struct config *config,
                                   const struct source *source, const struct catalog *catalog,
                                   struct problems *mistakes) {
    struct programme *programme = alloc_zeroed(1, sizeof *programme);
    programme->options = options;
    programme->config = *config;
    programme->source = *source;
    if (catalog)
        programme->catalog = *catalog;
    programme->count = MAX_OF(programme->catalog.item_count, 1);
    programme->is_left_out = alloc_zeroed((size_t)programme->catalog.picture_count, sizeof(bool));
    programme->durations_ns = alloc_zeroed((size_t)programme->count, sizeof(int64_t));
    find_durations(programme, mistakes);
    return programme;
}

void programme_destroy(struct programme *programme) {
    if (!programme)
        return;
    free(programme->is_left_out);
    free(programme->durations_ns);
    free(programme);
}

bool programme_leave_out(struct programme *programme, const char *path) {
    const struct catalog *catalog = &programme->catalog;
    bool changed = false;
    for (int i = 0; i < catalog->item_count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        bool has_any = item->model ? strcmp(item->model, path) != 0 : item->picture_count == 0;
        for (int p = item->first_picture; p < item->first_picture + item->picture_count; p++) {
            if (!programme->is_left_out[p] && strcmp(catalog->pictures[p].path, path) == 0)
                changed = programme->is_left_out[p] = true;
            has_any |= !programme->is_left_out[p];
        }
        if (!has_any && programme->durations_ns[i] > 0) {
            programme->durations_ns[i] = 0;
            changed = true;
        }
    }
    return changed;
}

struct playlist programme_playlist(const struct programme *programme) {
    return (struct playlist){programme->durations_ns, programme->count};
}

/* Goes through the pictures that take turns, stopping at index. Where every picture is named after
 * a face, they fill the other faces too. Returns how many it passed. */
static int walk_turns(const struct programme *programme, int item, int index, const char **path) {
    if (programme->catalog.item_count == 0)
        return 0;
    const struct catalog_item *own = &programme->catalog.items[item];
    int count = 0;
    for (int named = 0; named < 2 && count == 0; named++) {
        for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++) {
            const struct catalog_picture *picture = &programme->catalog.pictures[p];
            if (!programme->is_left_out[p] && (picture->face >= 0) == named && count++ == index)
                *path = picture->path;
        }
    }
    return count;
}

int programme_picture_count(const struct programme *programme, int item) {
    const char *unused;
    return walk_turns(programme, item, -1, &unused);
}

const char *programme_picture(const struct programme *programme, int item, int index) {
    const char *path = "";
    walk_turns(programme, item, index, &path);
    return path;
}

static uint64_t identity_of(const struct programme *programme, int item) {
    if (programme->catalog.item_count == 0)
        return 0;
    const struct catalog_item *own = &programme->catalog.items[item];
    return hash_text(HASH_START,
                     own->model ? own->model : programme->catalog.folders[own->folder].path);
}

int programme_find(const struct programme *programme, uint64_t identity) {
    for (int i = 0; i < programme->count; i++)
        if (programme->durations_ns[i] > 0 && identity_of(programme, i) == identity)
            return i;
    return -1;
}

static void set_picture(struct picture_setting *setting, const char *path) {
    setting->kind = PICTURE_FILE;
    text_format(setting->path, sizeof setting->path, "%s", path);
}

static void take_from_folder(const struct programme *programme, int item, struct act *act) {
    const struct catalog_item *own = &programme->catalog.items[item];
    struct config *config = &act->config;
    if (own->model)
        text_format(config->model, sizeof config->model, "%s", own->model);
    for (int p = own->first_picture; p < own->first_picture + own->picture_count; p++) {
        const struct catalog_picture *picture = &programme->catalog.pictures[p];
        if (picture->face >= 0 && !programme->is_left_out[p] && !config->faces[picture->face].kind)
            set_picture(&config->faces[picture->face], picture->path);
    }
    /* A folder's pictures win over the main file's texture, but not over its own. */
    if (config->texture.kind == programme->texture.kind &&
        strcmp(config->texture.path, programme->texture.path) == 0)
        act->picture_count = programme_picture_count(programme, item);
    act->root = programme->source.path;
}

void programme_act(const struct programme *programme, int item, struct act *act) {
    const struct catalog *catalog = &programme->catalog;
    const struct source *source = &programme->source;
    struct config *config = &act->config;
    struct problems reported_already = {0};
    int folder = catalog->item_count ? catalog->items[item].folder : catalog->folder_count ? 0 : -1;
    folder_config(programme, folder, config, &reported_already);
    problems_clear(&reported_already);

    act->root = NULL;
    act->picture_count = 0;
    act->identity = identity_of(programme, item);
    if (catalog->item_count)
        take_from_folder(programme, item, act);
    else if (!source->is_folder && source->is_model)
        text_format(config->model, sizeof config->model, "%s", source->path);
    else if (!source->is_folder && source->path[0])
        set_picture(&config->texture, source->path);
    config_finish(config);
}
