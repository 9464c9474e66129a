#include "import/catalog.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "flat/catalog.h"
#include "import/folder_tree.h"
#include "import/glance.h"
#include "import/model/references.h"
#include "settings/settings.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct cataloguer {
    struct result *result;
    const struct import_request *request;
    int64_t glance_budget;
    GHashTable *model_files; /* the real paths of the models' textures */
};

static void record(struct result *result, enum catalog_tag tag, const char *text) {
    result_append(result, &(char){(char)tag}, 1);
    result_append(result, text, strlen(text) + 1);
}

static void collect_model_files(struct cataloguer *cataloguer, const struct folder_tree *tree) {
    for (guint i = 0; i < tree->files->len; i++)
        if (path_is_model(tree->files->pdata[i]))
            references_collect(cataloguer->result, tree->files->pdata[i],
                               cataloguer->request->subject, cataloguer->model_files);
    for (guint i = 0; i < tree->folders->len; i++)
        collect_model_files(cataloguer, tree->folders->pdata[i]);
}

/* Windows hides extensions, and Notepad adds one more. */
static bool is_called(const char *path, const char *name) {
    size_t length = strlen(name);
    const char *own = path_name(path);
    return strncasecmp(own, name, length) == 0 &&
           (!own[length] || strcasecmp(own + length, ".txt") == 0);
}

static char *read_text(struct result *result, const char *path, size_t max_bytes, bool strictly) {
    struct error err;
    size_t size;
    result_depend_on(result, path);
    char *text = file_read_text(path, max_bytes, &size, &err);
    if (!text) {
        result_go_without(result, &err);
        result_note(result, "%s", err.text);
    } else if (strlen(text) != size || g_str_has_prefix(text, "{\\rtf") ||
               (strictly && !g_utf8_validate(text, -1, NULL))) {
        result_note(result, "%s: this is not plain UTF-8 text; save it as UTF-8", path);
        g_clear_pointer(&text, free);
    }
    return text;
}

static void add_caption(struct result *result, const char *path) {
    g_autofree char *text = read_text(result, path, SETTINGS_MAX_BYTES, true);
    if (!text)
        return;
    g_autoptr(GString) caption = g_string_new(text + 3 * g_str_has_prefix(text, BYTE_ORDER_MARK));
    g_string_replace(caption, "\r\n", "\n", 0);
    if (strlen(g_strstrip(caption->str)) < CAPTION_SIZE)
        record(result, TAG_CAPTION, caption->str);
    else
        result_note(result, "%s: over the limit of %d bytes; shorten it", path, CAPTION_SIZE - 1);
}

/* Mistakes are looked for here, so that kmspin need only read the settings of what it shows. */
static void add_settings(struct result *result, const char *path) {
    g_autofree char *text = read_text(result, path, SETTINGS_MAX_BYTES, false);
    if (!text)
        return;
    record(result, TAG_SETTINGS_PATH, path);
    record(result, TAG_SETTINGS, text);
    static struct item_settings scratch;
    struct problems problems = {0};
    item_settings_apply_text(&scratch, text, path, &problems);
    for (int i = 0; i < problems.count; i++)
        record(result, TAG_SETTINGS_PROBLEM, problems.all[i].text);
    problems_clear(&problems);
}

/* Files that come along with pictures and models, and that nobody expects to see. */
static bool is_companion(const char *path) {
    static const char *const extensions[] = {".txt",  ".md",        ".mtl",      ".bin",
                                             ".conf", ".xmp",       ".aae",      ".json",
                                             ".ini",  ".dpkg-dist", ".dpkg-old", NULL};
    return path_has_extension(path, extensions);
}

static void add_picture(struct cataloguer *cataloguer, const char *path, unsigned *named_faces) {
    struct result *result = cataloguer->result;
    static const char *const names[FACE_COUNT] = {"front", "right", "back",
                                                  "left",  "top",   "bottom"};
    record(result, TAG_PICTURE, path);
    struct error err;
    if (!glance_at_picture(result, path, &cataloguer->glance_budget, &err)) {
        record(result, TAG_BROKEN, "");
        bool is_named = g_str_has_prefix(err.text, path);
        result_note(result, "%s%s%s", is_named ? "" : path, is_named ? "" : ": ", err.text);
    }
    const char *name = path_name(path);
    for (int face = 0; face < FACE_COUNT; face++) {
        size_t length = strlen(names[face]);
        if (strncasecmp(name, names[face], length) == 0 && strchr(".", name[length]) &&
            !(*named_faces >> face & 1)) {
            record(result, TAG_FACE, (char[]){(char)('0' + face), '\0'});
            *named_faces |= 1U << face;
        }
    }
}

static bool is_picture(const struct cataloguer *cataloguer, const char *path) {
    char real[PATH_MAX];
    return !path_is_model(path) && !is_companion(path) &&
           !(g_hash_table_size(cataloguer->model_files) > 0 && realpath(path, real) &&
             g_hash_table_contains(cataloguer->model_files, real));
}

static void add_folder(struct cataloguer *cataloguer, const struct folder_tree *tree) {
    struct result *result = cataloguer->result;
    record(result, TAG_FOLDER, tree->path);
    bool has_cube = false;
    unsigned named_faces = 0;
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        if (is_called(path, "kmspin.conf")) {
            if (!file_is_same(path, cataloguer->request->main_settings))
                add_settings(result, path);
        } else if (is_called(path, "caption.txt")) {
            add_caption(result, path);
        } else if (is_picture(cataloguer, path)) {
            if (!has_cube)
                record(result, TAG_CUBE, "");
            has_cube = true;
            add_picture(cataloguer, path, &named_faces);
        }
    }
    for (guint i = 0; i < tree->files->len; i++)
        if (path_is_model(tree->files->pdata[i]))
            record(result, TAG_MODEL, tree->files->pdata[i]);
    for (guint i = 0; i < tree->folders->len; i++)
        add_folder(cataloguer, tree->folders->pdata[i]);
    record(result, TAG_FOLDER_END, "");
}

bool import_catalog(struct result *result, const struct import_request *request,
                    struct error *err) {
    struct folder_tree *tree = folder_tree_read(result, request->subject, err);
    if (!tree)
        return false;
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct cataloguer cataloguer = {result, request, GLANCE_BUDGET_BYTES, files};
    collect_model_files(&cataloguer, tree);
    add_folder(&cataloguer, tree);
    folder_tree_free(tree);
    return true;
}
