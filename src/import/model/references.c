#include "model/references.h"

#include <json.h>
#include <string.h>

#include "base/path.h"
#include "content/names.h"
#include "files/limits.h"
#include "files/vfs.h"
#include "model/mesh/mtl.h"
#include "model/mesh/ply_header.h"

#define HEAD_BYTES (MEGABYTE / 4) /* OBJ and PLY name their other files at the top */
#define MATCHES_MAX 20000
#define GUESSES_MAX 500

struct collector {
    struct model_files files;
    GHashTable *paths;
};

static void add_path(const struct collector *collector, const char *path) {
    char *real = vfs_real_path(path);
    if (!real)
        return;
    GHashTable *users = g_hash_table_lookup(collector->paths, real);
    if (users)
        g_free(real);
    else
        g_hash_table_insert(collector->paths, real, users = g_hash_table_new(NULL, NULL));
    g_hash_table_add(users, (void *)g_intern_string(collector->files.model_path));
}

/* For a texture that cannot be found in a zip with legacy names. It is probably one of the pictures
 * whose names could not be decoded, so all of them count as textures. */
static void add_unreadable_names(const struct collector *collector, const char *from,
                                 const char *name) {
    result_note(collector->files.result, collector->files.model_path,
                "\"%.200s\" cannot be found, as " LEGACY_ZIP_ADVICE, name);
    g_autofree char *folder = g_path_get_dirname(from);
    g_autoptr(GPtrArray) names = vfs_list(folder, &(struct error){0});
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (name_is_picture(path) && !g_str_is_ascii(names->pdata[i]))
            add_path(collector, path);
    }
}

static void add(const struct collector *collector, const char *from, const char *name) {
    g_autofree char *path = name ? files_find(&collector->files, from, name) : NULL;
    if (path)
        add_path(collector, path);
    else if (name && !g_str_is_ascii(name) && path_is_model(collector->files.model_path) &&
             vfs_has_legacy_names(from))
        add_unreadable_names(collector, from, name);
}

static GBytes *read_head(const struct collector *collector, const char *path, int64_t bytes) {
    struct error found_later;
    return vfs_read_head(path, collector->files.result->root, bytes, &found_later);
}

static void add_uris(const struct collector *collector, GBytes *text) {
    g_autoptr(GRegex) pattern = g_regex_new(
        "\"uri\"\\s*:\\s*(\"(?!data:)(?:[^\"\\\\]|\\\\.){1,900}\")", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), 0, 0,
                       &match, NULL);
    for (int count = 0; g_match_info_matches(match) && count < MATCHES_MAX; count++) {
        g_autofree char *found = g_match_info_fetch(match, 1);
        json_object *name = json_tokener_parse(found);
        add(collector, collector->files.model_path, json_object_get_string(name));
        json_object_put(name);
        g_match_info_next(match, NULL);
    }
}

/* Searches the text for URIs, as parsing the JSON would take several times the memory of the data
 * that is embedded in it. */
static void collect_gltf(const struct collector *collector, const char *path) {
    enum {
        JSON_SIZE_AT = 12,
        JSON_AT = 20
    };
    struct error found_later;
    g_autoptr(GBytes) head = read_head(collector, path, JSON_AT);
    const char *bytes =
        head && g_bytes_get_size(head) == JSON_AT ? g_bytes_get_data(head, NULL) : NULL;
    uint32_t json_bytes = 0;
    if (bytes && memcmp(bytes, "glTF", 4) == 0)
        memcpy(&json_bytes, bytes + JSON_SIZE_AT, sizeof json_bytes);
    g_autoptr(GBytes) text =
        json_bytes ? read_head(collector, path,
                               JSON_AT + MIN_OF(GUINT32_FROM_LE(json_bytes), 16 * MEGABYTE))
                   : result_map_file(collector->files.result, path, 1024 * MEGABYTE, &found_later);
    if (text)
        add_uris(collector, text);
}

static void collect_library(const struct collector *collector, const char *path) {
    g_autoptr(GBytes) file = read_head(collector, path, MTL_MAX_BYTES);
    struct mtl_libraries libraries = mtl_start();
    if (file)
        mtl_read(&libraries, path, file);
    for (guint i = 0; i < libraries.materials->len; i++) {
        const struct mtl_material *material = libraries.materials->pdata[i];
        for (int kind = 0; kind < MTL_MAP_COUNT; kind++)
            add(collector, path, material->maps[kind].name);
        for (guint j = 0; material->unused_maps && j < material->unused_maps->len; j++)
            add(collector, path, material->unused_maps->pdata[j]);
    }
    mtl_clear(&libraries);
}

static void collect_obj(const struct collector *collector, struct lines lines) {
    int count = 0;
    for (struct word key; count < 100 && lines_next(&lines, &key);) {
        if (!word_is(key, "mtllib"))
            continue;
        g_autofree char *names = lines_rest(&lines);
        g_autoptr(GPtrArray) paths = mtl_find_files(&collector->files, names);
        for (guint i = 0; i < paths->len; i++) {
            add_path(collector, paths->pdata[i]);
            collect_library(collector, paths->pdata[i]);
        }
        count++;
    }
}

static void collect_ply(const struct collector *collector, struct lines lines) {
    struct error found_later;
    struct ply_header header;
    ply_header_read(&lines, &header, &found_later);
    for (guint i = 0; i < header.textures->len; i++)
        add(collector, collector->files.model_path, header.textures->pdata[i]);
    ply_header_clear(&header);
}

void references_add(struct references *references, const char *user, const char *path) {
    add_path(&(struct collector){{references->result, user, references->root}, references->paths},
             path);
}

void references_collect(struct references *references, const char *path) {
    const struct collector collector = {{references->result, path, references->root},
                                        references->paths};
    bool is_obj = path_has_extension(path, ".obj");
    g_autoptr(GBytes) head =
        is_obj || path_has_extension(path, ".ply") ? read_head(&collector, path, HEAD_BYTES) : NULL;
    if (head && is_obj)
        collect_obj(&collector, lines_of(head));
    else if (head)
        collect_ply(&collector, lines_of(head));
    else if (path_has_extension(path, ".mtl"))
        collect_library(&collector, path);
    else if (path_has_extension(path, ".glb .gltf"))
        collect_gltf(&collector, path);
}

static bool is_in_names(char c) {
    return (unsigned char)c >= ' ' && !strchr("\"'/\\:<>", c);
}

void references_guess(struct references *references, const char *path) {
    const struct collector collector = {{references->result, path, references->root},
                                        references->paths};
    g_autoptr(GBytes) head =
        references->guess_budget > 0
            ? read_head(&collector, path,
                        MIN_OF(references->guess_budget, REFERENCES_GUESS_BYTES / 2))
            : NULL;
    if (!head)
        return;
    references->guess_budget -= (int64_t)g_bytes_get_size(head);
    size_t size;
    const char *text = g_bytes_get_data(head, &size), *end = text + size, *dot = text;
    for (int count = 0; count < GUESSES_MAX && (dot = memchr(dot, '.', (size_t)(end - dot)));
         dot++) {
        const char *first = dot, *last = dot + 1;
        while (last < end && last - dot < 6 && g_ascii_isalpha(*last))
            last++;
        if (last - dot < 4)
            continue;
        while (first > text && dot - first < NAME_MAX && is_in_names(first[-1]))
            first--;
        g_autofree char *name = g_strndup(first, (size_t)(last - first));
        if (name_is_picture(name)) {
            add(&collector, path, name);
            count++;
        }
    }
}
