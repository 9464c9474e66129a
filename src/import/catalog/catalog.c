#include "catalog/catalog.h"

#include <string.h>

#include "base/file.h"
#include "catalog/catalog_clips.h"
#include "catalog/catalog_settings.h"
#include "catalog/catalog_shapes.h"
#include "catalog/catalog_sidecars.h"
#include "catalog/catalog_texts.h"
#include "catalog/folder_tree.h"
#include "catalog/glance.h"
#include "content/captions.h"
#include "content/names.h"
#include "files/vfs.h"
#include "picture/pages.h"
#include "settings/settings.h"

struct cataloguer {
    struct result *result;
    const struct import_request *request;
    int64_t glance_budget;
    int shape_budget, page_budget;
    GHashTable *settings; /* from each folder_tree to its folder_settings */
    struct clip_prober prober;
};

/* ---- Captions and settings ---- */

/* Finds the caption of a file that is shown by itself, without its folder. The caller frees the
 * path. */
static char *find_lone_caption(struct result *result, const char *path) {
    g_auto(GStrv) spellings = captions_spellings(path);
    for (char **caption = spellings; *caption; caption++) {
        if (strcmp(*caption, path) == 0)
            continue;
        result_depend_on(result, *caption);
        if (vfs_kind_of(*caption) != VFS_NOTHING)
            return g_strdup(*caption);
    }
    return NULL;
}

/* Reads the settings of every folder in the tree, and adds to named the backdrops, logos,
 * environments and lighting shaders that they name. */
static void read_settings(struct cataloguer *cataloguer, struct folder_tree *tree,
                          GPtrArray *named) {
    struct folder_settings *settings =
        catalog_settings_take(cataloguer->result, tree, cataloguer->request->catalog.main_settings);
    g_hash_table_insert(cataloguer->settings, tree, settings);
    if (settings->text) {
        struct item_settings *scratch = g_new0(struct item_settings, 1);
        /* catalog_settings_add() reports any mistakes later. */
        item_settings_apply_text(scratch, settings->text, settings->path, NULL);
        g_ptr_array_add(named, g_strdup(scratch->backdrop.path));
        g_ptr_array_add(named, g_strdup(scratch->logo.path));
        g_ptr_array_add(named, g_strdup(scratch->environment));
        g_ptr_array_add(named, g_strdup(scratch->shader));
        g_free(scratch);
    }
    for (guint i = 0; i < tree->folders->len; i++)
        read_settings(cataloguer, tree->folders->pdata[i], named);
}

/* Says why a companion file (see name_is_companion()) is not used, unless it is a caption. */
static void explain_companion(struct result *result, const struct captions *captions,
                              const char *path) {
    const GPtrArray *claimants = captions_claimants(captions, path);
    if (captions_is_ambiguous(captions, path)) {
        g_autofree char *name = captions_full_name(claimants->pdata[0]);
        result_problem(
            result, ABOUT(PROBLEM_CAPTION, path),
            "it could be the caption of %s or of %s; name it after one of them, as in %s",
            path_name(claimants->pdata[0]), path_name(claimants->pdata[1]), name);
    } else if (!claimants) {
        bool is_text = path_has_extension(path, ".txt");
        bool is_environment = path_has_extension(path, ".hdr");
        if (is_environment)
            result_remark(
                result, "%s: it is used only if light.environment names it, to light models", path);
        else if (name_is_secret(path_name(path)))
            catalog_leave_out(result, path,
                              "its name is that of a set-up file, which may hold a password");
        else
            catalog_leave_out(
                result, path, "%s",
                is_text && !name_is_about_content(path)
                    ? "it is the caption of no picture or model"
                    : "it is not a picture or a model, and no picture or model uses it");
    }
}

/* ---- Items ---- */

/* Returns 0 for a file that cannot be shown, and err says why. */
static int count_pictures_in(struct cataloguer *cataloguer, const char *path, struct error *err) {
    struct result *result = cataloguer->result;
    if (path_is_shader(path)) /* only a GL driver can judge it */
        return 1;
    if (!path_is_pdf(path))
        return glance_at_picture(result, path, &cataloguer->glance_budget, err);
    int pages = pages_count(result, path, err);
    if (pages == 0)
        result_go_without(result, err);
    if (pages > 1 && pages > cataloguer->page_budget)
        return error_set(err, "with it, the content is over the limit of %d pages; take some out",
                         CATALOG_FILES_MAX);
    cataloguer->page_budget -= pages;
    return pages;
}

/* Returns false for a clip that cannot be played. The length is 0 for any other file. */
static bool find_clip(struct cataloguer *cataloguer, const char *path, enum motion *motion,
                      struct clip_facts *facts, struct error *err) {
    struct result *result = cataloguer->result;
    bool may_look =
        cataloguer->glance_budget > 0 || !name_is_picture(path) || path_has_extension(path, ".gif");
    *motion = may_look ? motion_of(path, result->root) : MOTION_NONE;
    *facts = (struct clip_facts){0};
    if (!*motion ||
        catalog_clips_probe(&cataloguer->prober, result->root, path, *motion, facts, err))
        return true;
    result_go_without(result, err);
    return false;
}

static struct picture_shape shape_of_clip(struct clip_facts facts) {
    return (struct picture_shape){.aspect = (double)facts.width_px / MAX_OF(facts.height_px, 1)};
}

static void pin_to_face(struct result *result, const char *path, unsigned *named_faces) {
    for (int face = 0; face < FACE_COUNT; face++) {
        if (name_has_stem(path, face_name(face)) && !(*named_faces >> face & 1)) {
            catalog_record(result, TAG_FACE, (char[]){(char)('0' + face), '\0'});
            *named_faces |= 1U << face;
        }
    }
}

/* Also adds each picture to shaped, in the form that catalog_shapes_add() takes. */
static void add_pictures_in(struct cataloguer *cataloguer, const char *file, const char *caption,
                            unsigned *named_faces, GArray *shaped) {
    struct result *result = cataloguer->result;
    struct error err;
    enum motion motion;
    struct clip_facts clip;
    int count = find_clip(cataloguer, file, &motion, &clip, &err);
    if (count && !clip.length_ns)
        count = count_pictures_in(cataloguer, file, &err);
    for (int page = 1; page <= MAX_OF(count, 1); page++) {
        g_autofree char *path = count > 1 ? pages_path(file, page) : g_strdup(file);
        catalog_record(result, TAG_PICTURE, path);
        if (count == 0) {
            catalog_record(result, TAG_BROKEN, "");
            result_problem(
                result,
                ABOUT(error_is_temporary(&err) ? PROBLEM_TEMPORARY : PROBLEM_UNPLAYABLE, path),
                "%s", err.text);
        }
        pin_to_face(result, path, named_faces);
        if (caption)
            catalog_add_caption(result, TAG_OWN_CAPTION, caption);
        if (clip.length_ns)
            catalog_clips_record(result, motion, clip);
        else if (path_is_pdf(file) || path_is_shader(file))
            catalog_record(result, TAG_PAGE, "");
        bool counts = count > 0 && !path_is_shader(file) &&
                      !name_has_stem(path, face_name(FACE_TOP)) &&
                      !name_has_stem(path, face_name(FACE_BOTTOM));
        struct shape_source source = {counts ? g_steal_pointer(&path) : NULL, shape_of_clip(clip)};
        g_array_append_val(shaped, source);
    }
}

static void clear_source(void *source) {
    g_free(((struct shape_source *)source)->path);
}

static void add_cube(struct cataloguer *cataloguer, const GPtrArray *pictures,
                     const struct captions *captions) {
    struct result *result = cataloguer->result;
    g_autoptr(GArray) shaped = g_array_new(FALSE, FALSE, sizeof(struct shape_source));
    g_array_set_clear_func(shaped, clear_source);
    unsigned named_faces = 0;
    catalog_record(result, TAG_CUBE, "");
    for (guint i = 0; i < pictures->len; i++)
        add_pictures_in(cataloguer, pictures->pdata[i], captions_of(captions, pictures->pdata[i]),
                        &named_faces, shaped);
    catalog_shapes_add(result, shaped, &cataloguer->shape_budget);
}

/* If a font family has several files, the regular style wins. */
static bool is_better_font(const char *path, const char *chosen) {
    return !chosen ||
           (strcasestr(path_name(path), "regular") && !strcasestr(path_name(chosen), "regular"));
}

/* A folder has one backdrop, logo, font and caption. */
static void choose(struct result *result, const char **chosen, const char *path, bool is_better) {
    const char *loser = is_better ? *chosen : path;
    *chosen = is_better ? path : *chosen;
    if (loser)
        catalog_leave_out(result, loser, "%s is used in its place", path_name(*chosen));
}

/* Records the files that apply to the whole folder, and returns its pictures. */
static GPtrArray *sort_out_files(struct result *result, const struct folder_tree *tree,
                                 const struct captions *captions) {
    GPtrArray *pictures = g_ptr_array_new();
    const char *font = NULL, *backdrop = NULL, *logo = NULL, *caption = NULL;
    for (guint i = 0; i < tree->files->len; i++) {
        char *path = tree->files->pdata[i];
        if (name_is(path, CAPTION_NAME))
            choose(result, &caption, path, !caption || strlen(path) < strlen(caption));
        else if (name_is_companion(path))
            explain_companion(result, captions, path);
        else if (path_is_font(path))
            choose(result, &font, path, is_better_font(path, font));
        else if (path_is_model(path))
            continue;
        else if (name_has_stem(path, "backdrop"))
            choose(result, &backdrop, path, true);
        else if (name_has_stem(path, "corner-logo"))
            choose(result, &logo, path, true);
        else
            g_ptr_array_add(pictures, path);
    }
    if (caption)
        catalog_add_caption(result, TAG_CAPTION, caption);
    if (backdrop)
        catalog_record(result, TAG_BACKDROP, backdrop);
    if (logo)
        catalog_record(result, TAG_LOGO, logo);
    if (font)
        catalog_record(result, TAG_FONT, font);
    return pictures;
}

/* If the folder is a zip, caption is the text file that is named after it, or NULL. A caption
 * inside the zip wins. */
static void add_folder(struct cataloguer *cataloguer, const struct folder_tree *tree,
                       const char *caption) {
    struct result *result = cataloguer->result;
    catalog_record(result, TAG_FOLDER, tree->path);
    if (caption)
        catalog_add_caption(result, TAG_CAPTION, caption);
    catalog_settings_add(result, g_hash_table_lookup(cataloguer->settings, tree));
    g_autoptr(GPtrArray) files_and_zips = g_ptr_array_new();
    g_ptr_array_extend(files_and_zips, tree->files, NULL, NULL);
    for (guint i = 0; i < tree->folders->len; i++)
        if (path_is_zip(((struct folder_tree *)tree->folders->pdata[i])->path))
            g_ptr_array_add(files_and_zips, ((struct folder_tree *)tree->folders->pdata[i])->path);
    g_autoptr(captions_handle) captions = captions_index(files_and_zips);
    g_autoptr(GPtrArray) pictures = sort_out_files(result, tree, captions);
    if (pictures->len > 0)
        add_cube(cataloguer, pictures, captions);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        if (!path_is_model(path))
            continue;
        catalog_record(result, TAG_MODEL, path);
        if ((caption = captions_of(captions, path)))
            catalog_add_caption(result, TAG_OWN_CAPTION, caption);
    }
    for (guint i = 0; i < tree->folders->len; i++) {
        const struct folder_tree *below = tree->folders->pdata[i];
        add_folder(cataloguer, below,
                   path_is_zip(below->path) ? captions_of(captions, below->path) : NULL);
    }
    catalog_record(result, TAG_FOLDER_END, "");
}

bool import_catalog(struct result *result, const struct import_request *request,
                    struct error *err) {
    const char *path = request->subject;
    struct folder_tree *tree = folder_tree_read(result, path, err);
    if (!tree)
        return false;
    g_autoptr(GHashTable) settings = g_hash_table_new_full(NULL, NULL, NULL, catalog_settings_free);
    struct cataloguer cataloguer = {result,
                                    request,
                                    GLANCE_BUDGET_BYTES,
                                    SHAPE_BUDGET,
                                    CATALOG_FILES_MAX,
                                    .settings = settings,
                                    .prober.memo.path = result->cache};
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(named, g_strdup(request->catalog.main_backdrop));
    g_ptr_array_add(named, g_strdup(request->catalog.main_logo));
    g_ptr_array_add(named, g_strdup(request->catalog.main_shader));
    read_settings(&cataloguer, tree, named);
    g_ptr_array_add(named, NULL);
    catalog_sidecars_remove(result, tree, (char **)named->pdata);
    g_autofree char *caption =
        vfs_kind_of(path) == VFS_FILE ? find_lone_caption(result, path) : NULL;
    add_folder(&cataloguer, tree, caption);
    folder_tree_free(tree);
    catalog_clips_finish(&cataloguer.prober);
    return true;
}

static bool add_lone_picture(struct result *result, const char *path, struct error *err) {
    struct cataloguer cataloguer = {result, .glance_budget = GLANCE_BUDGET_BYTES};
    enum motion motion;
    struct clip_facts clip;
    bool ok = find_clip(&cataloguer, path, &motion, &clip, err);
    catalog_clips_finish(&cataloguer.prober);
    struct picture_shape shape = shape_of_clip(clip);
    if (!ok || (!clip.length_ns && !shape_of_source(result, path, &shape, err)))
        return false;
    catalog_record(result, TAG_CUBE, "");
    catalog_record(result, TAG_PICTURE, path);
    if (motion) { /* the result also depends on whether clips can be played */
        char helper[PATH_MAX];
        file_find_helper(VIDEO_HELPER_NAME, helper);
        result_depend_on_clip(result, clip.length_ns ? path : helper);
    }
    if (clip.length_ns)
        catalog_clips_record(result, motion, clip);
    if (shape_is_page(shape))
        catalog_record(result, TAG_PAGE, "");
    catalog_shapes_add_one(result, shape);
    return true;
}

bool import_file_catalog(struct result *result, const struct import_request *request,
                         struct error *err) {
    const char *path = request->subject;
    catalog_record(result, TAG_FOLDER, path);
    if (path_is_model(path)) {
        catalog_record(result, TAG_MODEL, path);
    } else if (!add_lone_picture(result, path, err)) {
        return false;
    }
    g_autofree char *caption = find_lone_caption(result, path);
    if (caption)
        catalog_add_caption(result, TAG_OWN_CAPTION, caption);
    catalog_record(result, TAG_FOLDER_END, "");
    return true;
}
