#include "show/playlist/item_faces.h"

#include "base/clock.h"
#include "scene/stops.h"
#include "show/playlist/item_files.h"

#define PAGE_REST_S 12
#define LONGEST_READING_S 120

const char *item_caption_of(const struct item *item, const struct catalog_picture *picture) {
    return picture && picture->caption && !item->is_caption_forced ? picture->caption
                                                                   : item->caption;
}

static const struct catalog_picture *picture_of(const struct item_source *source, int index) {
    return source->own && index < source->own->picture_count
               ? &source->catalog->pictures[source->own->first_picture + index]
               : NULL;
}

static void set_face(struct item *item, enum face face, const struct catalog_picture *picture) {
    item->cube.faces[face].kind = FACE_FROM_FILE;
    text_format(item->cube.faces[face].caption, CAPTION_SIZE, "%s", item_caption_of(item, picture));
}

/* A setting may name one of the catalog's pictures, which then brings its caption. */
static void set_face_from_setting(const struct item_source *source, struct item *item,
                                  enum face face, const struct picture_setting *setting,
                                  const struct picture_setting *main) {
    const struct catalog_picture *picture;
    for (int i = 0; (picture = picture_of(source, i)) && strcmp(picture->path, setting->path) != 0;)
        i++;
    set_face(item, face, picture);
    item_file_from_setting(&item->cube.faces[face].file, setting, main);
    if (setting->kind != PICTURE_FILE)
        item->cube.faces[face].kind = setting->kind == PICTURE_NONE ? FACE_PLAIN : FACE_BUILT_IN;
}

/* A picture that is named for a face wins over the album, and a setting for the face wins over
 * both. */
static void find_faces(const struct item_source *source, const struct item_settings *settings,
                       bool uses_album, struct item *item) {
    const struct item_settings *main = source->main;
    for (int face = 0; face < FACE_COUNT; face++) {
        if (uses_album) {
            set_face(item, face, NULL);
            item->cube.faces[face].kind = FACE_FROM_ALBUM;
        } else if (source->content->kind == CONTENT_PICTURE) {
            set_face(item, face, picture_of(source, 0));
            item_file_set(&item->cube.faces[face].file, source->content->path, false);
        } else {
            set_face_from_setting(source, item, face, &settings->texture, &main->texture);
        }
    }
    const struct catalog_picture *picture;
    for (int i = 0; item_is_from_folder(source) && (picture = picture_of(source, i)); i++) {
        if (picture->face >= 0 && !source->is_picture_left_out[source->own->first_picture + i]) {
            set_face(item, picture->face, picture);
            item_file_set(&item->cube.faces[picture->face].file, picture->path, true);
            item->cube.faces[picture->face].is_pinned = true;
        }
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        if (settings->faces[face].kind != PICTURE_UNSET) {
            set_face_from_setting(source, item, face, &settings->faces[face], &main->faces[face]);
            item->cube.faces[face].is_pinned = true;
        }
    }
}

/* It counts by the catalog, so that the look does not change when a picture turns out to be
 * damaged. */
static int count_unpinned(const struct item_source *source) {
    const struct catalog_picture *picture;
    int count = 0;
    for (int i = 0; (picture = picture_of(source, i)); i++)
        count += picture->face < 0 && !picture->is_broken;
    return count;
}

static bool has_unpinned_video(const struct item_source *source) {
    const struct catalog_picture *picture;
    for (int i = 0; (picture = picture_of(source, i)); i++)
        if (picture->face < 0 && picture->clip_ns && !picture->is_animation)
            return true;
    return false;
}

static bool has_several_pictures(const struct item *item, int unpinned) {
    const char *first = NULL;
    bool uses_album = false;
    for (const struct item_face *side = item->cube.faces; side < item->cube.faces + SIDE_COUNT;
         side++) {
        uses_album |= side->kind == FACE_FROM_ALBUM;
        if (side->kind == FACE_FROM_FILE && first && strcmp(first, side->file.path) != 0)
            return true;
        first = side->kind == FACE_FROM_FILE ? side->file.path : first;
    }
    return uses_album && unpinned + (first != NULL) > 1;
}

static void note_hidden_picture(const struct item_source *source, struct item *item) {
    const struct catalog_picture *picture;
    for (int i = 0; !item->hidden_picture[0] && (picture = picture_of(source, i)); i++) {
        bool is_pinned = false;
        for (const struct item_face *face = item->cube.faces; face < item->cube.faces + FACE_COUNT;
             face++)
            is_pinned |= face->is_pinned && strcmp(face->file.path, picture->path) == 0;
        if (!is_pinned && !picture->is_broken)
            text_format(item->hidden_picture, sizeof item->hidden_picture, "%s", picture->path);
    }
}

/* A picture on the top would never be seen well, and a box's top has another shape than its sides.
 * The top and bottom keep their pictures only if every side is pinned. */
static void clear_top_and_bottom(const struct item_source *source, struct item *item,
                                 int unpinned) {
    bool has_free_side = false;
    for (int face = 0; face < SIDE_COUNT; face++)
        has_free_side |= !item->cube.faces[face].is_pinned;
    if (!has_free_side && unpinned) {
        note_hidden_picture(source, item);
        return;
    }
    for (int face = FACE_TOP; face < FACE_COUNT; face++) {
        if (!item->cube.faces[face].is_pinned) {
            set_face(item, face, NULL);
            item->cube.faces[face].kind = FACE_PLAIN;
        }
    }
}

/* ---- Pictures in their own shapes ---- */

static double aspect_of(const struct item *item, const struct catalog_picture *picture) {
    return picture->aspect < 0 ? item->cube.common_aspect : (double)picture->aspect / ASPECT_ONE;
}

/* The helper has the last word on this, as it has the file. */
static bool suits_screen(const struct item *item, const struct catalog_picture *picture) {
    return item->cube.layout != LAYOUT_SHOWROOM && !picture->is_broken &&
           (picture->is_page || picture->clip_ns ||
            is_same_shape(aspect_of(item, picture), item->cube.screen_aspect));
}

/* A video plays once. An animated picture is often over in a moment, so it repeats to fill the
 * pause.
 */
double item_rest_s(const struct item *item, const struct catalog_picture *picture) {
    double clip_s = (double)picture->clip_ns / NS_PER_S;
    if (picture->clip_ns)
        return picture->is_animation ? fmax(ceil(item->look.pause_s / clip_s), 1) * clip_s : clip_s;
    if (item->cube.is_pause_fixed)
        return item->look.pause_s;
    double reading_s = item->is_caption_forced ? 0 : fmin(picture->reading_s, LONGEST_READING_S);
    return fmax(item->look.pause_s, fmax(reading_s, suits_screen(item, picture) ? PAGE_REST_S : 0));
}

static struct item_pictures describe_pictures(const struct item_source *source,
                                              const struct item_settings *settings,
                                              const struct item *item) {
    struct item_pictures pictures = {0};
    const struct catalog_picture *picture;
    for (int i = 0; (picture = picture_of(source, i)); i++)
        pictures.suits_screen |= suits_screen(item, picture);
    for (int face = 0; face < FACE_COUNT; face++) {
        const struct item_face *own = &item->cube.faces[face];
        pictures.has_any |= own->kind == FACE_FROM_FILE || own->kind == FACE_FROM_ALBUM;
        pictures.is_cube_art |=
            settings->faces[face].kind != PICTURE_UNSET || (face >= SIDE_COUNT && own->is_pinned);
    }
    return pictures;
}

/* With a pinned side, the stops do not follow the album, so all get the longest rest. */
static void suit_own_shapes(const struct item_source *source, const struct item_settings *settings,
                            struct item *item) {
    const struct catalog_picture *picture;
    double tallest = INFINITY, longest_rest_s = 0;
    for (int i = 0; (picture = picture_of(source, i)); i++) {
        double aspect = aspect_of(item, picture);
        if (!suits_screen(item, picture))
            tallest = fmin(tallest, aspect > 0 ? fmax(aspect, (double)ASPECT_MIN / ASPECT_ONE) : 1);
        longest_rest_s = fmax(longest_rest_s, item_rest_s(item, picture));
    }
    item->needs.aspect = isinf(tallest) ? item->look.aspect : tallest;
    if (item_settings_has(settings, "object", "pause"))
        return;
    item->cube.has_own_rests = !item_has_pinned_side(item);
    if (!item->cube.has_own_rests)
        item->look.pause_s = fmax(item->look.pause_s, longest_rest_s);
}

bool item_has_pinned_side(const struct item *item) {
    for (int side = 0; side < SIDE_COUNT; side++)
        if (item->cube.faces[side].is_pinned)
            return true;
    return false;
}

/* A clip plays to its end, whatever the pause. */
static void suit_clips(const struct item_source *source, const struct item_settings *settings,
                       bool uses_album, struct item *item) {
    struct item_cube *cube = &item->cube;
    const struct catalog_picture *picture;
    for (int i = 0; (picture = picture_of(source, i)); i++)
        if (!item_is_from_folder(source) ||
            !source->is_picture_left_out[source->own->first_picture + i])
            cube->longest_clip_ns = MAX_OF(cube->longest_clip_ns, picture->clip_ns);
    if (!cube->longest_clip_ns || !look_has_stops(&item->look))
        return;
    cube->has_own_rests = uses_album && !item_has_pinned_side(item);
    cube->is_pause_fixed =
        !item->look.has_own_shapes || item_settings_has(settings, "object", "pause");
    if (!cube->has_own_rests)
        item->look.pause_s = fmax(item->look.pause_s, (double)cube->longest_clip_ns / NS_PER_S);
}

void item_resolve_cube(const struct item_source *source, struct item_settings *settings,
                       struct item *item) {
    item->kind = ITEM_CUBE;
    /* A folder's pictures win over object.texture in the main settings, but not in the folder's. */
    bool uses_album =
        is_same_picture(&settings->texture, &source->main->texture) && source->album_count > 0;
    int aspect =
        source->own && (uses_album || !item_is_from_folder(source)) ? source->own->aspect : 0;
    item_file_set(&item->cube.lighting, settings->shader,
                  strcmp(settings->shader, source->main->shader) != 0);
    item->cube.fit = settings->fit;
    item->cube.layout = settings->layout;
    item->cube.screen_aspect = source->screen_aspect;
    item->cube.common_aspect = (double)aspect / ASPECT_ONE;
    find_faces(source, settings, uses_album, item);
    int unpinned = uses_album ? count_unpinned(source) : 0;
    struct item_pictures pictures = describe_pictures(source, settings, item);
    pictures.has_photo = aspect;
    pictures.has_several = has_several_pictures(item, unpinned);
    pictures.has_video_among_others = unpinned > 1 && has_unpinned_video(source);
    pictures.is_cube_art |= !uses_album && source->content->kind != CONTENT_PICTURE;
    item_settings_finish(settings, pictures);
    item->look = settings->look;

    bool is_box = aspect && (settings->shape == SHAPE_BOX ||
                             (item->look.takes_shared_shape && source->own->shares_aspect));
    item->needs.aspect = item->look.aspect = (double)(is_box ? aspect : ASPECT_ONE) / ASPECT_ONE;
    if (item->look.has_plain_ends &&
        (pictures.has_several || item->look.aspect != 1 || item->look.has_own_shapes))
        clear_top_and_bottom(source, item, unpinned);
    if (item->look.has_own_shapes)
        suit_own_shapes(source, settings, item);
    suit_clips(source, settings, uses_album, item);
}
