#include "import/model/references.h"

#include <json.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "import/limits.h"
#include "import/model/files.h"

#define HEAD_BYTES ((size_t)256 * 1024) /* OBJ and PLY name their other files at the top */
#define MATCHES_MAX 20000

struct collector {
    struct model_files files;
    GHashTable *set;
};

typedef void match_fn(struct collector *collector, const char *from, char *text);

static void for_each_match(struct collector *collector, const char *path, size_t max_bytes,
                           const char *expression, match_fn *found) {
    struct error ignored;
    g_autoptr(GBytes) file =
        result_map_file(collector->files.result, path, 1024 * MEGABYTE, &ignored);
    if (!file)
        return;
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    if (size > 20 && memcmp(bytes, "glTF", 4) == 0) {
        uint32_t json_bytes;
        memcpy(&json_bytes, bytes + 12, sizeof json_bytes);
        max_bytes = 20 + (size_t)GUINT32_FROM_LE(json_bytes);
    }
    g_autoptr(GRegex) pattern =
        g_regex_new(expression, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, bytes, (gssize)MIN_OF(size, max_bytes), 0, 0, &match, NULL);
    for (int count = 0; g_match_info_matches(match) && count < MATCHES_MAX; count++) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        found(collector, path, text);
        g_match_info_next(match, NULL);
    }
}

static bool add(struct collector *collector, const char *from, const char *name) {
    g_autofree char *path = files_find(&collector->files, from, name);
    char real[PATH_MAX];
    if (path && realpath(path, real))
        g_hash_table_add(collector->set, g_strdup(real));
    return path != NULL;
}

static void on_uri(struct collector *collector, const char *from, char *text) {
    json_object *name = json_tokener_parse(text);
    if (name)
        add(collector, from, json_object_get_string(name));
    json_object_put(name);
}

/* Options such as "-bm 0.5" may come before a name that has spaces of its own. */
static void on_texture(struct collector *collector, const char *from, char *text) {
    while (*text && !add(collector, from, text)) {
        text += strcspn(text, " \t");
        text += strspn(text, " \t");
    }
}

static void on_library(struct collector *collector, const char *from, char *text) {
    g_autofree char *path = files_find(&collector->files, from, text);
    if (path)
        for_each_match(collector, path, SIZE_MAX,
                       "^[ \t]*(?:map_\\w+|bump|norm|disp|decal|refl)[ \t]+([^\r\n]{1,500})",
                       on_texture);
}

void references_collect(struct result *result, const char *model_path, const char *root,
                        GHashTable *set) {
    struct collector collector = {{result, model_path, root}, set};
    const char *extension = strrchr(model_path, '.');
    if (strncasecmp(extension, ".gl", 3) == 0) {
        for_each_match(&collector, model_path, SIZE_MAX,
                       "\"uri\"\\s*:\\s*(\"(?!data:)(?:[^\"\\\\]|\\\\.){1,900}\")", on_uri);
    } else if (strcasecmp(extension, ".ply") == 0) {
        for_each_match(&collector, model_path, HEAD_BYTES, "^comment TextureFile ([^\r\n]{1,500})",
                       on_texture);
    } else if (strcasecmp(extension, ".obj") == 0) {
        for_each_match(&collector, model_path, HEAD_BYTES, "mtllib[ \t]+([^\r\n]{1,500})",
                       on_library);
        /* assimp falls back on this name. */
        g_autofree char *own = g_path_get_basename(model_path);
        memcpy(own + strlen(own) - 3, "mtl", 4);
        on_library(&collector, model_path, own);
    }
}
