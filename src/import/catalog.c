#include "import/catalog.h"

#include <string.h>

#include "base/file.h"
#include "import/belongings.h"
#include "import/catalog_texts.h"
#include "import/folder_tree.h"
#include "import/glance.h"
#include "import/names.h"
#include "import/pages.h"
#include "import/shape.h"
#include "import/vfs.h"
#include "settings/settings.h"

struct cataloguer {
    struct result *result;
    const struct import_request *request;
    int64_t glance_budget;
    int shape_budget, page_budget;
    GHashTable *settings; /* each settings file's text, by its path */
};

/* ---- Captions and settings ---- */

/* A folder's text files, by their folded names less ".txt". */
static GHashTable *index_captions(const struct folder_tree *tree) {
    GHashTable *captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < tree->files->len; i++) {
        if (!path_has_extension(tree->files->pdata[i], (const char *const[]){".txt", NULL}))
            continue;
        char *name = name_folded(tree->files->pdata[i]);
        while (g_str_has_suffix(name, ".txt"))
            name_drop_extension(name);
        g_hash_table_insert(captions, name, tree->files->pdata[i]);
    }
    return captions;
}

static const char *find_own_caption(GHashTable *captions, const char *path) {
    if (g_hash_table_size(captions) == 0)
        return NULL;
    g_autofree char *name = name_folded(path);
    const char *caption = g_hash_table_lookup(captions, name); /* as in espresso.jpg.txt */
    while (!caption && name_drop_extension(name) &&
           !(caption = g_hash_table_lookup(captions, name)) && name_is_picture(name))
        continue; /* as in espresso.jpg.jpg */
    return caption;
}

/* For a file that is named by itself. Its folder is not listed, as that may be large and ever
 * changing: the usual spellings are tried. The caller frees the path. */
static char *find_lone_caption(struct result *result, const char *path) {
    static const char *const endings[] = {".txt", ".TXT", ".txt.txt"};
    g_autofree char *stem = g_strdup(path);
    name_drop_extension(stem + (path_name(path) - path));
    for (int i = 0; i < 2 * COUNT_OF(endings); i++) {
        g_autofree char *caption = g_strconcat(i % 2 ? path : stem, endings[i / 2], NULL);
        if (strcmp(caption, path) == 0)
            continue;
        result_depend_on(result, caption);
        if (vfs_kind_of(caption) != VFS_NOTHING)
            return g_steal_pointer(&caption);
    }
    return NULL;
}

/* Reads them all, and adds to named the backdrops and logos that they name. */
static void read_settings(struct cataloguer *cataloguer, const struct folder_tree *tree,
                          GPtrArray *named) {
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        char *text =
            name_is(path, "kmspin.conf") && !file_is_same(path, cataloguer->request->passed_over[0])
                ? catalog_read_settings(cataloguer->result, path)
                : NULL;
        if (!text)
            continue;
        g_hash_table_insert(cataloguer->settings, g_strdup(path), text);
        struct item_settings *scratch = g_new0(struct item_settings, 1);
        struct problems told_later = {0};
        item_settings_apply_text(scratch, text, path, &told_later);
        problems_clear(&told_later);
        g_ptr_array_add(named, g_strdup(scratch->backdrop.path));
        g_ptr_array_add(named, g_strdup(scratch->logo.path));
        g_free(scratch);
    }
    for (guint i = 0; i < tree->folders->len; i++)
        read_settings(cataloguer, tree->folders->pdata[i], named);
}

/* ---- Items ---- */

/* Returns 0 for a file that is no good, and says why. */
static int count_pictures_in(struct cataloguer *cataloguer, const char *path, struct error *err) {
    struct result *result = cataloguer->result;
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

static void pin_to_face(struct result *result, const char *path, unsigned *named_faces) {
    for (int face = 0; face < FACE_COUNT; face++) {
        if (name_has_stem(path, face_name(face)) && !(*named_faces >> face & 1)) {
            catalog_record(result, TAG_FACE, (char[]){(char)('0' + face), '\0'});
            *named_faces |= 1U << face;
        }
    }
}

/* Adds to voters those whose shape counts. */
static void add_pictures_in(struct cataloguer *cataloguer, const char *file, const char *caption,
                            unsigned *named_faces, GPtrArray *voters) {
    struct result *result = cataloguer->result;
    struct error err;
    int count = count_pictures_in(cataloguer, file, &err);
    for (int page = 1; page <= MAX_OF(count, 1); page++) {
        g_autofree char *path = count > 1 ? pages_path(file, page) : g_strdup(file);
        catalog_record(result, TAG_PICTURE, path);
        if (count == 0) {
            catalog_record(result, TAG_BROKEN, "");
            result_note_about(result, path, err.text);
        }
        pin_to_face(result, path, named_faces);
        if (caption)
            catalog_add_caption(result, TAG_OWN_CAPTION, caption);
        if (count > 0 && !name_has_stem(path, face_name(FACE_TOP)) &&
            !name_has_stem(path, face_name(FACE_BOTTOM)))
            g_ptr_array_add(voters, g_steal_pointer(&path));
    }
}

static void add_shape(struct result *result, struct shared_shape shape) {
    char text[16];
    text_format(text, sizeof text, "%d", shape.aspect);
    if (shape.aspect)
        catalog_record(result, shape.is_shared ? TAG_SHARED_SHAPE : TAG_COMMONEST_SHAPE, text);
}

static void add_cube(struct cataloguer *cataloguer, const GPtrArray *pictures,
                     GHashTable *captions) {
    struct result *result = cataloguer->result;
    g_autoptr(GPtrArray) voters = g_ptr_array_new_with_free_func(g_free);
    unsigned named_faces = 0;
    catalog_record(result, TAG_CUBE, "");
    for (guint i = 0; i < pictures->len; i++)
        add_pictures_in(cataloguer, pictures->pdata[i],
                        find_own_caption(captions, pictures->pdata[i]), &named_faces, voters);
    add_shape(result, shape_vote(result, voters, &cataloguer->shape_budget));
}

/* Of a family's several files, the regular one. */
static bool is_better_font(const char *path, const char *chosen) {
    return !chosen ||
           (strcasestr(path_name(path), "regular") && !strcasestr(path_name(chosen), "regular"));
}

/* caption is the file that is named after a zip, or NULL. One inside it wins. */
static void add_folder(struct cataloguer *cataloguer, const struct folder_tree *tree,
                       const char *caption) {
    struct result *result = cataloguer->result;
    catalog_record(result, TAG_FOLDER, tree->path);
    if (caption)
        catalog_add_caption(result, TAG_CAPTION, caption);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new();
    const char *font = NULL;
    for (guint i = 0; i < tree->files->len; i++) {
        char *path = tree->files->pdata[i];
        const char *settings = g_hash_table_lookup(cataloguer->settings, path);
        bool may_be_picture = !path_is_model(path) && !name_is_companion(path);
        if (settings)
            catalog_add_settings(result, path, settings);
        else if (name_is(path, "caption.txt"))
            catalog_add_caption(result, TAG_CAPTION, path);
        else if (path_is_font(path))
            font = is_better_font(path, font) ? path : font;
        else if (may_be_picture && name_has_stem(path, "backdrop"))
            catalog_record(result, TAG_BACKDROP, path);
        else if (may_be_picture && name_has_stem(path, "corner-logo"))
            catalog_record(result, TAG_LOGO, path);
        else if (may_be_picture)
            g_ptr_array_add(pictures, path);
    }
    if (font)
        catalog_record(result, TAG_FONT, font);

    g_autoptr(GHashTable) captions = index_captions(tree);
    if (pictures->len > 0)
        add_cube(cataloguer, pictures, captions);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        if (!path_is_model(path))
            continue;
        catalog_record(result, TAG_MODEL, path);
        if ((caption = find_own_caption(captions, path)))
            catalog_add_caption(result, TAG_OWN_CAPTION, caption);
    }
    for (guint i = 0; i < tree->folders->len; i++) {
        const struct folder_tree *below = tree->folders->pdata[i];
        add_folder(cataloguer, below,
                   path_is_zip(below->path) ? find_own_caption(captions, below->path) : NULL);
    }
    catalog_record(result, TAG_FOLDER_END, "");
}

bool import_catalog(struct result *result, const struct import_request *request,
                    struct error *err) {
    const char *path = request->subject;
    struct folder_tree *tree = folder_tree_read(result, path, err);
    if (!tree)
        return false;
    g_autoptr(GHashTable) settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct cataloguer cataloguer = {result,       request,           GLANCE_BUDGET_BYTES,
                                    SHAPE_BUDGET, CATALOG_FILES_MAX, settings};
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    for (int i = 1; i < COUNT_OF(request->passed_over); i++)
        g_ptr_array_add(named, g_strdup(request->passed_over[i]));
    read_settings(&cataloguer, tree, named);
    g_ptr_array_add(named, NULL);
    belongings_remove(result, tree, (char **)named->pdata);
    g_autofree char *caption =
        vfs_kind_of(path) == VFS_FILE ? find_lone_caption(result, path) : NULL;
    add_folder(&cataloguer, tree, caption);
    folder_tree_free(tree);
    return true;
}

bool import_file_catalog(struct result *result, const struct import_request *request,
                         struct error *err) {
    const char *path = request->subject;
    catalog_record(result, TAG_FOLDER, path);
    if (path_is_model(path)) {
        catalog_record(result, TAG_MODEL, path);
    } else {
        struct shared_shape shape = {.is_shared = true};
        if (!shape_of_source(result, path, &shape.aspect, err))
            return false;
        catalog_record(result, TAG_CUBE, "");
        catalog_record(result, TAG_PICTURE, path);
        add_shape(result, shape);
    }
    g_autofree char *caption = find_lone_caption(result, path);
    if (caption)
        catalog_add_caption(result, TAG_OWN_CAPTION, caption);
    catalog_record(result, TAG_FOLDER_END, "");
    return true;
}
