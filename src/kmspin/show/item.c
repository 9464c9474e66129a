#include "show/item.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"

/* ---- Settings ---- */

/* A file's name says less than a setting in the same folder, or than the main settings at the top.
 */
static bool may_name_decide(const struct item_settings *settings,
                            const struct catalog_folder *folder, const char *key) {
    return !(folder->parent < 0 ? item_settings_has : item_settings_forces)(settings, "scene", key);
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
    struct problems in_catalog_already = {0};
    if (own->settings)
        item_settings_apply_text(settings, own->settings, own->settings_path, &in_catalog_already);
    problems_clear(&in_catalog_already);
    if (own->caption && !item_settings_forces(settings, "scene", "caption"))
        text_format(settings->caption, sizeof settings->caption, "%s", own->caption);
}

/* ---- Files ---- */

static void set_file(struct item_file *file, const char *path, bool is_confined) {
    file->is_confined = is_confined;
    text_format(file->path, sizeof file->path, "%s", path);
}

static bool is_same_picture(const struct picture_setting *a, const struct picture_setting *b) {
    return a->kind == b->kind && (a->kind != PICTURE_FILE || strcmp(a->path, b->path) == 0);
}

/* main is the same key in the main settings. Only those may name a file outside the content. */
static void set_from_setting(struct item_file *file, const struct picture_setting *setting,
                             const struct picture_setting *main) {
    set_file(file, setting->kind == PICTURE_FILE ? setting->path : "",
             !is_same_picture(setting, main));
}

const char *item_caption_of(const struct item *item, const struct catalog_picture *picture) {
    return picture && picture->caption && !item->is_caption_forced ? picture->caption
                                                                   : item->caption;
}

/* ---- Faces ---- */

static bool is_folders(const struct item_source *source) {
    return source->own && source->content->kind == CONTENT_FOLDER;
}

static const struct catalog_picture *picture_of(const struct item_source *source, int index) {
    return source->own && index < source->own->picture_count
               ? &source->catalog->pictures[source->own->first_picture + index]
               : NULL;
}

static void set_face(struct item *item, enum face face, const struct catalog_picture *picture) {
    item->faces[face].kind = FACE_FROM_FILE;
    text_format(item->faces[face].caption, CAPTION_SIZE, "%s", item_caption_of(item, picture));
}

/* A setting may name one of the catalog's pictures, which then brings its caption. */
static void set_face_from_setting(const struct item_source *source, struct item *item,
                                  enum face face, const struct picture_setting *setting,
                                  const struct picture_setting *main) {
    const struct catalog_picture *picture;
    for (int i = 0; (picture = picture_of(source, i)) && strcmp(picture->path, setting->path) != 0;)
        i++;
    set_face(item, face, picture);
    set_from_setting(&item->faces[face].file, setting, main);
    if (setting->kind != PICTURE_FILE)
        item->faces[face].kind = setting->kind == PICTURE_NONE ? FACE_PLAIN : FACE_BUILT_IN;
}

/* From the weakest claim on a face to the strongest. */
static void find_faces(const struct item_source *source, const struct item_settings *settings,
                       bool take_turns, struct item *item) {
    const struct item_settings *main = source->main;
    for (int face = 0; face < FACE_COUNT; face++) {
        if (take_turns) {
            set_face(item, face, NULL);
            item->faces[face].kind = FACE_TAKES_TURNS;
        } else if (source->content->kind == CONTENT_PICTURE) {
            set_face(item, face, picture_of(source, 0));
            set_file(&item->faces[face].file, source->content->path, false);
        } else {
            set_face_from_setting(source, item, face, &settings->texture, &main->texture);
        }
    }
    const struct catalog_picture *picture;
    for (int i = 0; is_folders(source) && (picture = picture_of(source, i)); i++) {
        if (picture->face >= 0 && !source->is_picture_left_out[source->own->first_picture + i]) {
            set_face(item, picture->face, picture);
            set_file(&item->faces[picture->face].file, picture->path, true);
            item->faces[picture->face].is_pinned = true;
        }
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        if (settings->faces[face].kind != PICTURE_UNSET) {
            set_face_from_setting(source, item, face, &settings->faces[face], &main->faces[face]);
            item->faces[face].is_pinned = true;
        }
    }
}

/* As listed, so that the look does not change when one turns out to be damaged. */
static int count_unpinned(const struct item_source *source) {
    const struct catalog_picture *picture;
    int count = 0;
    for (int i = 0; (picture = picture_of(source, i)); i++)
        count += picture->face < 0 && !picture->is_broken;
    return count;
}

static bool has_several_pictures(const struct item *item, int unpinned) {
    const char *first = NULL;
    bool takes_turns = false;
    for (const struct item_face *side = item->faces; side < item->faces + SIDE_COUNT; side++) {
        takes_turns |= side->kind == FACE_TAKES_TURNS;
        if (side->kind == FACE_FROM_FILE && first && strcmp(first, side->file.path) != 0)
            return true;
        first = side->kind == FACE_FROM_FILE ? side->file.path : first;
    }
    return takes_turns && unpinned + (first != NULL) > 1;
}

static void note_hidden_picture(const struct item_source *source, struct item *item) {
    const struct catalog_picture *picture;
    for (int i = 0; !item->hidden_picture[0] && (picture = picture_of(source, i)); i++) {
        bool is_pinned = false;
        for (const struct item_face *face = item->faces; face < item->faces + FACE_COUNT; face++)
            is_pinned |= face->is_pinned && strcmp(face->file.path, picture->path) == 0;
        if (!is_pinned && !picture->is_broken)
            text_format(item->hidden_picture, sizeof item->hidden_picture, "%s", picture->path);
    }
}

/* A picture that only lay on top would never be seen well, and a box's top has another shape. They
 * stay if the user has aimed the camera, or if they have nowhere else to go. */
static void clear_top_and_bottom(const struct item_source *source, struct item *item,
                                 const struct item_settings *settings, int unpinned) {
    if (look_is_classic(&item->look) || !item->look.camera.is_auto ||
        item_settings_has(settings, "object", "pitch"))
        return;
    bool has_free_side = false;
    for (int face = 0; face < SIDE_COUNT; face++)
        has_free_side |= !item->faces[face].is_pinned;
    if (!has_free_side && unpinned) {
        note_hidden_picture(source, item);
        return;
    }
    for (int face = FACE_TOP; face < FACE_COUNT; face++) {
        if (!item->faces[face].is_pinned) {
            set_face(item, face, NULL);
            item->faces[face].kind = FACE_PLAIN;
        }
    }
}

static void resolve_cube(const struct item_source *source, struct item_settings *settings,
                         struct item *item) {
    /* A folder's pictures win over the main file's texture, but not over its own. */
    bool take_turns =
        is_same_picture(&settings->texture, &source->main->texture) && source->turn_count > 0;
    find_faces(source, settings, take_turns, item);
    int unpinned = take_turns ? count_unpinned(source) : 0;
    int aspect = source->own && (take_turns || !is_folders(source)) ? source->own->aspect : 0;
    bool has_several = has_several_pictures(item, unpinned);
    item_settings_finish(settings, has_several ? PICTURES_SEVERAL
                                   : aspect    ? PICTURES_ONE_PHOTO
                                               : PICTURES_LOGO);
    item->look = settings->look;

    bool is_box = aspect && (settings->shape == SHAPE_BOX ||
                             (settings->shape == SHAPE_AUTO && !look_is_classic(&item->look) &&
                              source->own->shares_aspect));
    item->look.aspect = (double)(is_box ? aspect : ASPECT_ONE) / ASPECT_ONE;
    if (has_several || item->look.aspect != 1)
        clear_top_and_bottom(source, item, settings, unpinned);
    if (source->own && !item->is_caption_forced)
        item->needs.text = source->own->captions;
}

static void resolve_model(const struct item_source *source, struct item_settings *settings,
                          struct item *item) {
    text_format(item->model, sizeof item->model, "%s", settings->model);
    item_settings_finish(settings, PICTURES_LOGO);
    item->look = settings->look;
    text_format(item->animation, sizeof item->animation, "%s", settings->animation);
    set_file(&item->environment, settings->environment,
             strcmp(settings->environment, source->main->environment) != 0);
    if (source->own && source->own->model_caption && !item->is_caption_forced)
        text_format(item->caption, sizeof item->caption, "%s", source->own->model_caption);
}

void item_resolve(const struct item_source *source, struct item *item) {
    const struct content *content = source->content;
    struct item_settings settings;
    item_find_settings(source, source->folder, &settings);
    *item = (struct item){.identity = is_folders(source) ? source->own->path_hash : 0,
                          .is_empty = source->is_empty,
                          .duration_ns = llround(settings.seconds * NS_PER_S),
                          .fit = settings.fit,
                          .up = settings.up,
                          .max_triangles = (int)settings.max_triangles,
                          .is_caption_forced = item_settings_forces(&settings, "scene", "caption"),
                          .text_color = settings.text_color};
    for (int folder = source->folder; folder >= 0; folder = source->catalog->folders[folder].parent)
        item->is_scheduled |= source->catalog->folders[folder].schedule != NULL;
    if (content->kind == CONTENT_MODEL)
        path_folder(content->path, item->root);
    else
        text_format(item->root, sizeof item->root, "%s", content->path);
    set_from_setting(&item->backdrop, &settings.backdrop, &source->main->backdrop);
    set_from_setting(&item->logo, &settings.logo, &source->main->logo);
    item->needs.has_logo = item->logo.path[0];
    if (item->is_empty) {
        item->look = (struct look){.background = settings.look.background};
        return;
    }

    set_file(&item->font, settings.font, strcmp(settings.font, source->main->font) != 0);
    text_format(item->caption, sizeof item->caption, "%s", settings.caption);
    text_format(item->qr, sizeof item->qr, "%s", settings.qr);
    const char *model = content->kind == CONTENT_MODEL ? content->path
                        : is_folders(source)           ? source->own->model
                                                       : NULL;
    if (model)
        text_format(settings.model, sizeof settings.model, "%s", model);
    (settings.model[0] ? resolve_model : resolve_cube)(source, &settings, item);
    item->needs.text = text_extent_max(item->needs.text, text_extent_of(item->caption));
    item->needs.aspect = item->look.aspect;
    item->needs.has_qr = item->qr[0];
}
