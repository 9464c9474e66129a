#include "import/catalog.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "flat/catalog.h"
#include "import/caps.h"
#include "import/decode.h"
#include "import/listing.h"
#include "import/model/references.h"

#define SETTINGS_MAX_BYTES ((size_t)256 * 1024)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct cataloguer {
    struct result *result;
    const char *root;
    GHashTable *model_files; /* the real paths of the models' textures */
};

static void record(struct result *result, enum catalog_tag tag, const char *text) {
    result_append(result, &(char){(char)tag}, 1);
    result_append(result, text, strlen(text) + 1);
}

static void collect_model_files(struct cataloguer *cataloguer, const struct listing *listing) {
    for (guint i = 0; i < listing->files->len; i++)
        if (is_model_name(listing->files->pdata[i]))
            references_collect(cataloguer->result, listing->files->pdata[i], cataloguer->root,
                               cataloguer->model_files);
    for (guint i = 0; i < listing->folders->len; i++)
        collect_model_files(cataloguer, listing->folders->pdata[i]);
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

static void add_settings(struct result *result, const char *path) {
    g_autofree char *text = read_text(result, path, SETTINGS_MAX_BYTES, false);
    if (text) {
        record(result, TAG_SETTINGS_PATH, path);
        record(result, TAG_SETTINGS, text);
    }
}

/* Files that come along with pictures and models, and that nobody expects to see. */
static bool is_companion(const char *path) {
    static const char *const extensions[] = {".txt",  ".md",        ".mtl",     ".bin",
                                             ".conf", ".xmp",       ".aae",     ".json",
                                             ".ini",  ".dpkg-dist", ".dpkg-old"};
    const char *extension = strrchr(path_name(path), '.');
    for (int i = 0; extension && i < COUNT_OF(extensions); i++)
        if (strcasecmp(extension, extensions[i]) == 0)
            return true;
    return false;
}

/* Decodes only a file that looks wrong, so that a large folder is listed quickly. What this misses
 * is found when the picture's turn comes. */
static bool looks_sound(struct result *result, const char *path, struct error *err) {
    g_autoptr(GBytes) file = result_read_source(result, path, PICTURE_MAX_BYTES, err);
    if (!file)
        return false;
    struct decode_request request = {g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                                     .enough_px = 1};
    if (decode_recognises(request.bytes, request.size) &&
        decode_looks_whole(request.bytes, request.size))
        return true;
    struct decoded decoded;
    bool ok = decode_picture(&request, &decoded, err);
    decoded_clear(&decoded);
    return ok;
}

static void add_picture(struct result *result, const char *path, unsigned *named_faces) {
    static const char *const names[FACE_COUNT] = {"front", "right", "back",
                                                  "left",  "top",   "bottom"};
    record(result, TAG_PICTURE, path);
    struct error err;
    if (!looks_sound(result, path, &err)) {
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
    return !is_model_name(path) && !is_companion(path) &&
           !(realpath(path, real) && g_hash_table_contains(cataloguer->model_files, real));
}

static void add_folder(struct cataloguer *cataloguer, const struct listing *listing) {
    struct result *result = cataloguer->result;
    record(result, TAG_FOLDER, listing->path);
    bool has_cube = false;
    unsigned named_faces = 0;
    for (guint i = 0; i < listing->files->len; i++) {
        const char *path = listing->files->pdata[i];
        if (is_called(path, "kmspin.conf")) {
            add_settings(result, path);
        } else if (is_called(path, "caption.txt")) {
            add_caption(result, path);
        } else if (is_picture(cataloguer, path)) {
            if (!has_cube)
                record(result, TAG_CUBE, "");
            has_cube = true;
            add_picture(result, path, &named_faces);
        }
    }
    for (guint i = 0; i < listing->files->len; i++)
        if (is_model_name(listing->files->pdata[i]))
            record(result, TAG_MODEL, listing->files->pdata[i]);
    for (guint i = 0; i < listing->folders->len; i++)
        add_folder(cataloguer, listing->folders->pdata[i]);
    record(result, TAG_FOLDER_END, "");
}

bool import_catalog(struct result *result, const char *path, struct error *err) {
    struct listing *listing = listing_read(result, path, err);
    if (!listing)
        return false;
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct cataloguer cataloguer = {result, path, files};
    collect_model_files(&cataloguer, listing);
    add_folder(&cataloguer, listing);
    listing_free(listing);
    return result_finish(result, FLAT_CATALOG, err);
}
