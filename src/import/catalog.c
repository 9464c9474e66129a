#include "import/catalog.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "import/catalog_texts.h"
#include "import/folder_tree.h"
#include "import/glance.h"
#include "import/model/references.h"
#include "import/shape.h"
#include "settings/settings.h"

struct cataloguer {
    struct result *result;
    const struct import_request *request;
    int64_t glance_budget;
    int shape_budget;
    GHashTable *spoken_for; /* the real paths of models' textures, and of backdrops and logos */
    GHashTable *settings;   /* each settings file's text, by its path */
};

/* ---- Names ---- */

/* Windows hides extensions, and Notepad adds one more. */
static bool is_called(const char *path, const char *name) {
    size_t length = strlen(name);
    const char *own = path_name(path);
    return strncasecmp(own, name, length) == 0 &&
           (!own[length] || strcasecmp(own + length, ".txt") == 0);
}

static bool has_stem(const char *path, const char *stem) {
    size_t length = strlen(stem);
    const char *own = path_name(path);
    return strncasecmp(own, stem, length) == 0 && strchr(".", own[length]);
}

/* Files that come along with pictures and models, and that nobody expects to see. */
static bool is_companion(const char *path) {
    static const char *const extensions[] = {".txt",      ".md",  ".mtl",  ".bin", ".conf",
                                             ".xmp",      ".aae", ".json", ".ini", ".dpkg-dist",
                                             ".dpkg-old", ".hdr", NULL};
    return path_has_extension(path, extensions);
}

/* The same whatever the letter case, and however an accent is encoded. */
static char *folded_name(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path_name(path), -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

static bool drop_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return dot;
}

/* A folder's text files, by their folded names less ".txt". */
static GHashTable *index_captions(const struct folder_tree *tree) {
    GHashTable *captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < tree->files->len; i++) {
        if (!path_has_extension(tree->files->pdata[i], (const char *const[]){".txt", NULL}))
            continue;
        char *name = folded_name(tree->files->pdata[i]);
        while (g_str_has_suffix(name, ".txt"))
            drop_extension(name);
        g_hash_table_insert(captions, name, tree->files->pdata[i]);
    }
    return captions;
}

/* ---- What is not a picture for the cube ---- */

static void set_aside(struct cataloguer *cataloguer, const char *path) {
    char real[PATH_MAX];
    if (path[0] && realpath(path, real))
        g_hash_table_add(cataloguer->spoken_for, g_strdup(real));
}

static void read_settings(struct cataloguer *cataloguer, char *path) {
    char *text = catalog_read_settings(cataloguer->result, path);
    if (!text)
        return;
    g_hash_table_insert(cataloguer->settings, path, text);
    static struct item_settings scratch;
    struct problems told_later = {0};
    item_settings_apply_text(&scratch, text, path, &told_later);
    problems_clear(&told_later);
    set_aside(cataloguer, scratch.backdrop.path);
    set_aside(cataloguer, scratch.logo.path);
}

static void find_spoken_for(struct cataloguer *cataloguer, const struct folder_tree *tree) {
    const struct import_request *request = cataloguer->request;
    for (guint i = 0; i < tree->files->len; i++) {
        char *path = tree->files->pdata[i];
        if (path_is_model(path))
            references_collect(cataloguer->result, path, request->subject, cataloguer->spoken_for);
        else if (is_called(path, "kmspin.conf") && !file_is_same(path, request->passed_over[0]))
            read_settings(cataloguer, path);
    }
    for (guint i = 0; i < tree->folders->len; i++)
        find_spoken_for(cataloguer, tree->folders->pdata[i]);
}

static bool is_picture(const struct cataloguer *cataloguer, const char *path) {
    char real[PATH_MAX];
    return !path_is_model(path) && !is_companion(path) &&
           !(g_hash_table_size(cataloguer->spoken_for) > 0 && realpath(path, real) &&
             g_hash_table_contains(cataloguer->spoken_for, real));
}

/* ---- Items ---- */

static void add_own_caption(struct result *result, GHashTable *captions, const char *path) {
    if (g_hash_table_size(captions) == 0)
        return;
    g_autofree char *name = folded_name(path);
    const char *caption = g_hash_table_lookup(captions, name); /* as in espresso.jpg.txt */
    while (!caption && drop_extension(name) && !(caption = g_hash_table_lookup(captions, name)) &&
           glance_is_named_as_picture(name))
        continue; /* as in espresso.jpg.jpg */
    if (caption)
        catalog_add_caption(result, TAG_OWN_CAPTION, caption);
}

/* Returns whether it looks whole. */
static bool add_picture(struct cataloguer *cataloguer, const char *path, unsigned *named_faces) {
    struct result *result = cataloguer->result;
    catalog_record(result, TAG_PICTURE, path);
    struct error err;
    bool is_whole = glance_at_picture(result, path, &cataloguer->glance_budget, &err);
    if (!is_whole) {
        catalog_record(result, TAG_BROKEN, "");
        result_note_about(result, path, err.text);
    }
    for (int face = 0; face < FACE_COUNT; face++) {
        if (has_stem(path, face_name(face)) && !(*named_faces >> face & 1)) {
            catalog_record(result, TAG_FACE, (char[]){(char)('0' + face), '\0'});
            *named_faces |= 1U << face;
        }
    }
    return is_whole;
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
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    unsigned named_faces = 0;
    catalog_record(result, TAG_CUBE, "");
    for (guint i = 0; i < pictures->len; i++) {
        char *path = pictures->pdata[i];
        if (add_picture(cataloguer, path, &named_faces) && !has_stem(path, face_name(FACE_TOP)) &&
            !has_stem(path, face_name(FACE_BOTTOM)))
            g_ptr_array_add(whole, path);
        add_own_caption(result, captions, path);
    }
    add_shape(result, shape_vote(result, whole, &cataloguer->shape_budget));
}

/* Of a family's several files, the regular one. */
static bool is_better_font(const char *path, const char *chosen) {
    return !chosen ||
           (strcasestr(path_name(path), "regular") && !strcasestr(path_name(chosen), "regular"));
}

static void add_folder(struct cataloguer *cataloguer, const struct folder_tree *tree) {
    struct result *result = cataloguer->result;
    catalog_record(result, TAG_FOLDER, tree->path);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new();
    const char *font = NULL;
    for (guint i = 0; i < tree->files->len; i++) {
        char *path = tree->files->pdata[i];
        const char *settings = g_hash_table_lookup(cataloguer->settings, path);
        bool may_be_picture = !path_is_model(path) && !is_companion(path);
        if (settings)
            catalog_add_settings(result, path, settings);
        else if (is_called(path, "caption.txt"))
            catalog_add_caption(result, TAG_CAPTION, path);
        else if (path_is_font(path))
            font = is_better_font(path, font) ? path : font;
        else if (may_be_picture && has_stem(path, "backdrop"))
            catalog_record(result, TAG_BACKDROP, path);
        else if (may_be_picture && has_stem(path, "corner-logo"))
            catalog_record(result, TAG_LOGO, path);
        else if (is_picture(cataloguer, path))
            g_ptr_array_add(pictures, path);
    }
    if (font)
        catalog_record(result, TAG_FONT, font);

    g_autoptr(GHashTable) captions = index_captions(tree);
    if (pictures->len > 0)
        add_cube(cataloguer, pictures, captions);
    for (guint i = 0; i < tree->files->len; i++) {
        if (path_is_model(tree->files->pdata[i])) {
            catalog_record(result, TAG_MODEL, tree->files->pdata[i]);
            add_own_caption(result, captions, tree->files->pdata[i]);
        }
    }
    for (guint i = 0; i < tree->folders->len; i++)
        add_folder(cataloguer, tree->folders->pdata[i]);
    catalog_record(result, TAG_FOLDER_END, "");
}

bool import_catalog(struct result *result, const struct import_request *request,
                    struct error *err) {
    struct folder_tree *tree = folder_tree_read(result, request->subject, err);
    if (!tree)
        return false;
    g_autoptr(GHashTable) spoken_for = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) settings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free);
    struct cataloguer cataloguer = {result,       request,    GLANCE_BUDGET_BYTES,
                                    SHAPE_BUDGET, spoken_for, settings};
    for (int i = 1; i < COUNT_OF(request->passed_over); i++)
        set_aside(&cataloguer, request->passed_over[i]);
    find_spoken_for(&cataloguer, tree);
    add_folder(&cataloguer, tree);
    folder_tree_free(tree);
    return true;
}

/* Its folder is not listed, as it may be large and ever changing: the usual spellings are tried. */
static void add_lone_caption(struct result *result, const char *path) {
    static const char *const endings[] = {".txt", ".TXT", ".txt.txt"};
    g_autofree char *stem = g_strdup(path);
    drop_extension(stem + (path_name(path) - path));
    for (int i = 0; i < 2 * COUNT_OF(endings); i++) {
        g_autofree char *caption = g_strconcat(i % 2 ? path : stem, endings[i / 2], NULL);
        if (strcmp(caption, path) == 0)
            continue;
        result_depend_on(result, caption);
        if (access(caption, F_OK) == 0) {
            catalog_add_caption(result, TAG_OWN_CAPTION, caption);
            return;
        }
    }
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
    add_lone_caption(result, path);
    catalog_record(result, TAG_FOLDER_END, "");
    return true;
}
