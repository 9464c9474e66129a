#include "content/sidecars.h"

#include <string.h>

#include "base/path.h"
#include "content/file_kinds.h"
#include "content/folding.h"
#include "content/names.h"

/* Each table maps a case-folded name without its extension to a path. */
struct sidecars {
    GHashTable *pictures, *videos, *models;
    GHashTable *edits; /* by the stem of the photo that was edited */
    bool is_takeout;   /* Google Takeout puts a JSON file beside each photo */
};

/* A Pixel names its pair "PXL_1.RAW-01.COVER.jpg" and "PXL_1.RAW-02.ORIGINAL.dng". Apple's exports
 * name the video of "IMG_1.HEIC" "IMG_1_HEVC.MOV". */
static char *stem_of(const char *path) {
    char *stem = name_folded(path);
    name_drop_extension(stem);
    char *pair = strstr(stem, ".raw-");
    if (pair)
        *pair = '\0';
    if (!name_is_picture(path) && g_str_has_suffix(stem, "_hevc"))
        stem[strlen(stem) - strlen("_hevc")] = '\0';
    return stem;
}

static bool is_apples_edit(const char *stem) {
    return g_str_has_prefix(stem, "img_e") && strlen(stem) == strlen("img_e0001") &&
           g_ascii_isdigit(stem[strlen("img_e")]);
}

/* The stem of the photo that this is an edit of, or NULL. Takeout writes in the owner's language.
 */
static char *original_of(const char *stem) {
    static const char *const endings[] = {"-edited",     "-bearbeitet", "-modifié",   "-editado",
                                          "-modificato", "-bewerkt",    "-edytowane", "-編集済み"};
    if (is_apples_edit(stem))
        return g_strconcat("img_", stem + strlen("img_e"), NULL);
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (g_str_has_suffix(stem, endings[i]))
            return g_strndup(stem, strlen(stem) - strlen(endings[i]));
    return NULL;
}

static GHashTable *new_index(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

struct sidecars *sidecars_index(const GPtrArray *paths) {
    struct sidecars *sidecars = g_new(struct sidecars, 1);
    *sidecars = (struct sidecars){new_index(), new_index(), new_index(), new_index(), false};
    for (guint i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i];
        sidecars->is_takeout |= path_has_extension(path, ".json");
        if (!name_is_playable(path) || path_is_zip(path))
            continue;
        char *stem = stem_of(path), *original = name_is_picture(path) ? original_of(stem) : NULL;
        if (original)
            g_hash_table_replace(sidecars->edits, original, path);
        g_hash_table_replace(path_is_model(path)   ? sidecars->models
                             : name_is_video(path) ? sidecars->videos
                                                   : sidecars->pictures,
                             stem, path);
    }
    return sidecars;
}

void sidecars_free(struct sidecars *sidecars) {
    if (!sidecars)
        return;
    g_hash_table_unref(sidecars->pictures);
    g_hash_table_unref(sidecars->videos);
    g_hash_table_unref(sidecars->models);
    g_hash_table_unref(sidecars->edits);
    g_free(sidecars);
}

/* As in "a.xmp", "a.jpg.supplemental-metadata.json", or "a.MP" beside "a.MP.jpg". */
static const char *find_by_any_prefix(const struct sidecars *sidecars, const char *path) {
    g_autofree char *prefix = name_folded(path);
    const char *owner;
    do {
        owner = g_hash_table_lookup(sidecars->pictures, prefix);
        owner = owner ? owner : g_hash_table_lookup(sidecars->models, prefix);
        owner = owner ? owner : g_hash_table_lookup(sidecars->videos, prefix);
    } while (!owner && name_drop_extension(prefix));
    return owner;
}

static enum sidecar_kind classify_picture(const struct sidecars *sidecars, const char *path,
                                          const char **owner) {
    if (g_hash_table_size(sidecars->edits) == 0)
        return SIDECAR_NONE;
    g_autofree char *stem = stem_of(path);
    if (!(*owner = g_hash_table_lookup(sidecars->edits, stem)))
        return SIDECAR_NONE;
    g_autofree char *edit = stem_of(*owner);
    return sidecars->is_takeout || is_apples_edit(edit) ? SIDECAR_ORIGINAL : SIDECAR_MAYBE_ORIGINAL;
}

/* As in "IMG_0001", "PXL_20270104_101500" and "20270104_101500". */
static bool is_cameras_name(const char *stem) {
    return g_regex_match_simple("^((mv)?img|pxl)[_-]?e?[0-9]{4}|^[0-9]{8}[_-][0-9]{6}", stem, 0, 0);
}

/* A video beside a photo of the same name is the moving part of a Live Photo or motion photo, if a
 * camera has named the pair. Apple Photos may also name the pair after its title, and that video is
 * left out with a remark. Any other video plays. */
static enum sidecar_kind classify_video(const struct sidecars *sidecars, const char *path,
                                        const char **owner) {
    g_autofree char *stem = stem_of(path);
    const char *photo = g_hash_table_lookup(sidecars->pictures, stem);
    bool is_part = is_cameras_name(stem) || strcasestr(path_name(path), "_hevc.");
    if (!photo || !(is_part || (path_has_extension(path, ".mov") &&
                                path_has_extension(photo, ".heic .jpg .jpeg"))))
        return SIDECAR_NONE;
    *owner = photo;
    return is_part ? SIDECAR_PART : SIDECAR_ORIGINAL;
}

enum sidecar_kind sidecars_classify(const struct sidecars *sidecars, const char *path,
                                    const char **owner) {
    *owner = NULL;
    if (name_is_picture(path))
        return classify_picture(sidecars, path, owner);
    if (name_is_video(path))
        return classify_video(sidecars, path, owner);
    if (path_has_extension(path, ".xmp .aae .json .mp .mv")) {
        *owner = find_by_any_prefix(sidecars, path);
        return *owner ? SIDECAR_PART : SIDECAR_NONE;
    }
    const struct file_kind *kind = name_is_companion(path) ? NULL : file_kind_named(path);
    if (!kind || kind->family == FAMILY_OTHER)
        return SIDECAR_NONE;
    g_autofree char *stem = stem_of(path);
    *owner = g_hash_table_lookup(
        kind->family == FAMILY_MODEL ? sidecars->models : sidecars->pictures, stem);
    return *owner ? SIDECAR_ORIGINAL : SIDECAR_NONE;
}
