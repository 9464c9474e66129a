#include "model/mesh/mtl.h"

#include <math.h>
#include <string.h>

#include "model/mesh/lines.h"

#define NAMES_IN_A_LINE_MAX 64
#define MATERIALS_MAX 100000

static void free_material(void *memory) {
    struct mtl_material *material = memory;
    for (int kind = 0; kind < MTL_MAP_COUNT; kind++)
        g_free(material->maps[kind].name);
    if (material->unused_maps)
        g_ptr_array_unref(material->unused_maps);
    g_free(material);
}

struct mtl_libraries mtl_start(void) {
    return (struct mtl_libraries){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                  g_ptr_array_new_with_free_func(free_material),
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void mtl_clear(struct mtl_libraries *libraries) {
    g_hash_table_unref(libraries->by_name);
    g_ptr_array_unref(libraries->materials);
    g_hash_table_unref(libraries->paths);
}

/* Returns false, and consumes nothing, if the next word is not an option. The file's name starts
 * there. */
static bool read_option(struct lines *lines, struct mtl_map *map) {
    static const char *const with_a_word[] = {"-blendu", "-blendv", "-cc",    "-imfchan",
                                              "-texres", "-type",   "-boost", "-colorspace"};
    struct lines before = *lines;
    struct word option, value;
    double numbers[3];
    lines_word(lines, &option);
    if (word_is(option, "-s") || word_is(option, "-o")) {
        int count = lines_numbers(lines, numbers, 3);
        double *pair = word_is(option, "-s") ? map->scale : map->offset;
        for (int i = 0; i < MIN_OF(count, 2) && isfinite(numbers[i]); i++)
            pair[i] = numbers[i];
        return true;
    }
    if (word_is(option, "-t") || word_is(option, "-mm"))
        return lines_numbers(lines, numbers, 3) >= 0;
    if (word_is(option, "-bm"))
        return lines_numbers(lines, &map->strength, 1) >= 0;
    if (word_is(option, "-clamp") && lines_word(lines, &value)) {
        map->is_clamped = word_is(value, "on");
        return true;
    }
    for (int i = 0; i < COUNT_OF(with_a_word); i++)
        if (word_is(option, with_a_word[i]))
            return lines_word(lines, &value);
    *lines = before;
    return false;
}

static struct mtl_map read_map(struct lines *lines) {
    struct mtl_map map = {.scale = {1, 1}, .strength = 1};
    while (read_option(lines, &map))
        continue;
    map.name = lines_rest(lines);
    char *comment = strstr(map.name, " # "), *late_option = strstr(map.name, " -bm ");
    if (comment || late_option) /* some exporters write the strength after the name */
        *(comment ? comment : late_option) = '\0';
    if (!g_strchomp(map.name)[0] || strcmp(map.name, ".") == 0) /* Blender writes "." for no file */
        g_clear_pointer(&map.name, g_free);
    return map;
}

static void read_map_line(struct lines *lines, struct word key, struct mtl_material *material) {
    static const struct {
        const char *key;
        enum mtl_map_kind kind;
    } keys[] = {{"map_Kd", MTL_COLOR}, {"map_Ka", MTL_AMBIENT},    {"map_d", MTL_CUTOUT},
                {"map_Ke", MTL_GLOW},  {"map_bump", MTL_BUMP},     {"bump", MTL_BUMP},
                {"norm", MTL_NORMAL},  {"map_Kn", MTL_NORMAL},     {"map_Pr", MTL_ROUGHNESS},
                {"map_Pm", MTL_METAL}, {"map_opacity", MTL_CUTOUT}};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        if (word_is(key, keys[i].key)) {
            g_free(material->maps[keys[i].kind].name);
            material->maps[keys[i].kind] = read_map(lines);
            return;
        }
    }
    bool is_map = (key.length > 4 && word_is((struct word){key.text, 4}, "map_")) ||
                  word_is(key, "disp") || word_is(key, "decal") || word_is(key, "refl");
    char *name = is_map ? read_map(lines).name : NULL;
    if (name && !material->unused_maps)
        material->unused_maps = g_ptr_array_new_with_free_func(g_free);
    if (name)
        g_ptr_array_add(material->unused_maps, name);
}

/* A single number is a grey. A few programs write colours from 0 to 255. */
static void read_color(struct lines *lines, double color[3]) {
    double numbers[3] = {0};
    int count = lines_numbers(lines, numbers, 3);
    double full = numbers[0] > 16 || numbers[1] > 16 || numbers[2] > 16 ? 255 : 1;
    for (int i = 0; i < 3 && count > 0; i++)
        color[i] = numbers[count == 3 ? i : 0] / full;
}

static void read_line(struct lines *lines, struct word key, struct mtl_material *material) {
    if (word_is(key, "Kd"))
        read_color(lines, material->color);
    else if (word_is(key, "Ke"))
        read_color(lines, material->glow);
    else if (word_is(key, "d"))
        lines_numbers(lines, &material->opacity, 1);
    else if (word_is(key, "Tr"))
        lines_numbers(lines, &material->transparency, 1);
    else if (word_is(key, "Pr"))
        lines_numbers(lines, &material->roughness, 1);
    else if (word_is(key, "Pm"))
        lines_numbers(lines, &material->metal, 1);
    else
        read_map_line(lines, key, material);
}

/* A key that ignores letter case, quotes and underscores. It starts with a newline, so that it
 * cannot collide with an exact name. */
static char *loose_name(const char *name) {
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "\"_", ' ');
    return g_strconcat("\n", g_strstrip(lower), NULL);
}

void mtl_read(struct mtl_libraries *libraries, const char *path, GBytes *file) {
    if (g_hash_table_contains(libraries->paths, path))
        return;
    char *library = g_strdup(path);
    g_hash_table_add(libraries->paths, library);
    struct lines lines = lines_of(file);
    lines.has_comments = true;
    struct mtl_material *material = NULL;
    for (struct word key; lines_next(&lines, &key) && libraries->materials->len < MATERIALS_MAX;) {
        if (word_is(key, "newmtl")) {
            material = g_new(struct mtl_material, 1);
            *material = (struct mtl_material){library,          {0.6, 0.6, 0.6},
                                              .opacity = NAN,   .transparency = NAN,
                                              .roughness = NAN, .metal = NAN};
            g_ptr_array_add(libraries->materials, material);
            char *name = lines_rest(&lines);
            g_hash_table_insert(libraries->by_name, loose_name(name), material);
            g_hash_table_insert(libraries->by_name, name, material);
        } else if (material) {
            read_line(&lines, key, material);
        }
    }
}

GPtrArray *mtl_find_files(const struct model_files *files, const char *names) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    char *path = files_find(files, files->model_path, names);
    if (path) {
        g_ptr_array_add(paths, path);
        return paths;
    }
    g_auto(GStrv) words = g_strsplit_set(names, " \t", NAMES_IN_A_LINE_MAX);
    g_autoptr(GString) name = g_string_new(NULL);
    for (char **word = words; *word && **word != '#'; word++) {
        g_string_append(g_string_append(name, name->len ? " " : ""), *word);
        if (!strcasestr(*word, ".mtl"))
            continue;
        if ((path = files_find(files, files->model_path, name->str)))
            g_ptr_array_add(paths, path);
        g_string_truncate(name, 0);
    }
    return paths;
}

const struct mtl_material *mtl_find(const struct mtl_libraries *libraries, const char *name) {
    const struct mtl_material *material = g_hash_table_lookup(libraries->by_name, name);
    g_autofree char *loose = loose_name(name);
    return material ? material : g_hash_table_lookup(libraries->by_name, loose);
}
