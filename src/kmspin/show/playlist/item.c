#include "show/playlist/item.h"

#include <math.h>

#include "base/clock.h"
#include "base/path.h"
#include "scene/stops.h"
#include "show/playlist/item_faces.h"
#include "show/playlist/item_files.h"

/* A file such as backdrop.jpg gives way to the command line, and in the top folder also to the main
 * settings. The folder's own settings are applied later, so they win too. */
static bool may_name_decide(const struct item_settings *settings,
                            const struct catalog_folder *folder, const char *key) {
    if (folder->parent < 0)
        return !item_settings_has(settings, "scene", key);
    return !item_settings_forces(settings, "scene", key);
}

static void name_picture(struct picture_setting *setting, const char *path) {
    setting->kind = PICTURE_FILE;
    text_format(setting->path, sizeof setting->path, "%s", path);
}

void item_find_settings(const struct item_source *source, int folder,
                        struct item_settings *settings) {
    if (folder < 0) {
        *settings = *source->main;
        return;
    }
    const struct catalog_folder *own = &source->catalog->folders[folder];
    item_find_settings(source, own->parent, settings);
    if (own->backdrop && may_name_decide(settings, own, "backdrop"))
        name_picture(&settings->backdrop, own->backdrop);
    if (own->logo && may_name_decide(settings, own, "logo"))
        name_picture(&settings->logo, own->logo);
    if (own->font && may_name_decide(settings, own, "font"))
        text_format(settings->font, sizeof settings->font, "%s", own->font);
    /* Mistakes in the settings are in the catalog already. */
    if (own->settings)
        item_settings_apply_text(settings, own->settings, own->settings_path, NULL);
    if (own->caption && !item_settings_forces(settings, "scene", "caption"))
        text_format(settings->caption, sizeof settings->caption, "%s", own->caption);
}

static void resolve_model(const struct item_source *source, struct item_settings *settings,
                          struct item *item) {
    struct item_model *model = &item->model;
    item->kind = ITEM_MODEL;
    model->up = settings->up;
    model->max_triangles = (int)settings->max_triangles;
    text_format(model->path, sizeof model->path, "%s", settings->model);
    item_settings_finish(settings, (struct item_pictures){0});
    item->look = settings->look;
    item->needs.aspect = item->look.aspect;
    text_format(model->animation, sizeof model->animation, "%s", settings->animation);
    item_file_set(&model->environment, settings->environment,
                  strcmp(settings->environment, source->main->environment) != 0);
    if (source->own && source->own->model_caption && !item->is_caption_forced)
        text_format(item->caption, sizeof item->caption, "%s", source->own->model_caption);
}

/* All the captions of a folder get the same space, and so the same size of type. */
static void find_needs(const struct item_source *source, const struct item_settings *settings,
                       struct item *item) {
    struct layout_needs *needs = &item->needs;
    const struct catalog_item *own = source->own;
    needs->text = text_extent_of(item->caption);
    if (own && !item->is_caption_forced && (own->has_captions || item->caption[0]))
        needs->text = text_extent_max(needs->text, source->catalog->folders[own->folder].captions);
    needs->text_size = settings->text_size;
    needs->has_large_type = item->look.has_large_type;
    needs->has_qr = item->qr[0];
    needs->has_arrows =
        settings->may_browse && source->catalog->picture_count + source->catalog->model_count > 1;
    text_format(item->hint, sizeof item->hint, "%s", needs->has_arrows ? settings->hint : "");
}

int64_t item_transition_ns(const struct item *item) {
    return MIN_OF(look_transition_ns(&item->look), item->duration_ns / 4);
}

void item_resolve(const struct item_source *source, struct item *item) {
    const struct content *content = source->content;
    struct item_settings settings;
    item_find_settings(source, source->folder, &settings);
    *item = (struct item){.identity = item_is_from_folder(source) ? source->own->path_hash : 0,
                          .duration_ns = llround(settings.seconds * NS_PER_S),
                          .has_sound = settings.has_sound,
                          .is_caption_forced = item_settings_forces(&settings, "scene", "caption"),
                          .text_color = settings.text_color};
    for (int folder = source->folder; folder >= 0; folder = source->catalog->folders[folder].parent)
        item->is_scheduled |= source->catalog->folders[folder].schedule != NULL;
    if (content->kind == CONTENT_MODEL)
        path_folder(content->path, item->root);
    else
        text_format(item->root, sizeof item->root, "%s", content->path);
    item_file_from_setting(&item->backdrop, &settings.backdrop, &source->main->backdrop);
    item_file_from_setting(&item->logo, &settings.logo, &source->main->logo);
    item->needs.logo_size = settings.logo_size;
    item->needs.has_logo = item->logo.path[0];
    if (source->is_empty) {
        item->kind = ITEM_EMPTY;
        item->look = (struct look){.background = settings.look.background};
        return;
    }

    item_file_set(&item->font, settings.font, strcmp(settings.font, source->main->font) != 0);
    text_format(item->caption, sizeof item->caption, "%s", settings.caption);
    text_format(item->qr, sizeof item->qr, "%s", settings.qr);
    const char *model = content->kind == CONTENT_MODEL ? content->path
                        : item_is_from_folder(source)  ? source->own->model
                                                       : NULL;
    if (model)
        text_format(settings.model, sizeof settings.model, "%s", model);
    if (settings.model[0])
        resolve_model(source, &settings, item);
    else
        item_resolve_cube(source, &settings, item);
    find_needs(source, &settings, item);
}
