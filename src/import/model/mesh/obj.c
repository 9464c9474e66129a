/* Wavefront OBJ. */
#include <string.h>

#include "files/limits.h"
#include "model/mesh/lines.h"
#include "model/mesh/mtl_material.h"
#include "model/readers.h"

#define LIBRARY_LINES_MAX 1000

struct obj {
    struct mesh mesh;
    struct lines lines;
    GPtrArray *library_lines;
    /* A "mtllib" line may come after its materials are used, so materials are looked up only at the
     * end. */
    GHashTable *materials; /* each material's index in the mesh, by its name */
    char *next_material;   /* a name from "usemtl" that no face has used yet */
    uint32_t material, painted;
    bool has_surfaces;
};

/* Counts vertices and faces by each line's first letter, so that a huge file is refused before it
 * is parsed. */
static bool check_size(const struct lines *lines, struct error *err) {
    uint64_t positions = 0, faces = 0;
    for (const char *at = lines->at; at && lines->end - at > 2 && faces <= MODEL_TRIANGLES_MAX;
         at = memchr(at, '\n', (size_t)(lines->end - at)), at += at != NULL) {
        positions += at[0] == 'v' && at[1] == ' ';
        faces += at[0] == 'f' && at[1] == ' ';
    }
    return mesh_allow(positions, faces, err);
}

static bool read_position(struct obj *obj, struct error *err) {
    double numbers[7];
    int count = lines_numbers(&obj->lines, numbers, COUNT_OF(numbers));
    if (count < 3)
        return lines_refuse(&obj->lines, "a position lacks a number", err);
    if (count >= 6)
        mesh_set_color(&obj->mesh, obj->mesh.positions->len, numbers + 3);
    mesh_add_position(&obj->mesh, numbers);
    return true;
}

/* Reads ZBrush's vertex colours, which are in the order of the positions. Each is a mask, red,
 * green and blue, in hex. */
static void read_paint(struct obj *obj) {
    struct word word;
    lines_word(&obj->lines, &word);
    for (const char *at = word.text; at + 8 <= word.text + word.length; at += 8) {
        double color[3];
        for (int i = 0; i < 3; i++)
            color[i] =
                (16 * g_ascii_xdigit_value(at[2 + 2 * i]) + g_ascii_xdigit_value(at[3 + 2 * i])) /
                255.0;
        mesh_set_color(&obj->mesh, obj->painted++, color);
    }
}

/* An index counts from 1, or backward from the latest entry if it is negative. An empty index gives
 * MESH_NONE. */
static uint32_t read_index(const char **at, const char *end, uint32_t count) {
    bool is_back = *at < end && **at == '-';
    uint64_t number = 0;
    for (*at += is_back; *at < end && g_ascii_isdigit(**at); ++*at)
        number = MIN_OF(10 * number + (uint64_t)(**at - '0'), MESH_NONE);
    if (is_back)
        return number > 0 && number <= count ? count - (uint32_t)number : MESH_NONE;
    return (uint32_t)number - 1;
}

/* Returns how many of the corner's three indices are present, or 0 if the word is not a corner. */
static int read_corner(struct mesh *mesh, struct word word) {
    const GArray *const lists[] = {mesh->positions, mesh->texcoords, mesh->normals};
    uint32_t indices[] = {MESH_NONE, MESH_NONE, MESH_NONE};
    const char *at = word.text, *end = at + word.length;
    int given = 0;
    for (int i = 0; i < 3 && at < end && (i == 0 || *at++ == '/'); i++) {
        const char *start = at;
        indices[i] = read_index(&at, end, lists[i]->len);
        given += at > start;
    }
    mesh_add_corner(mesh, (struct corner){indices[0], indices[2], indices[1], indices[0]});
    return at == end ? given : 0;
}

static void take_next_material(struct obj *obj) {
    void *known = g_hash_table_lookup(obj->materials, obj->next_material);
    struct mesh_material bare = g_array_index(obj->mesh.materials, struct mesh_material, 0);
    obj->material = known ? GPOINTER_TO_UINT(known) : mesh_add_material(&obj->mesh, &bare);
    g_hash_table_insert(obj->materials, g_steal_pointer(&obj->next_material),
                        GUINT_TO_POINTER(obj->material)); /* NOLINT(performance-no-int-to-ptr) */
}

/* OBJ has no length and no end marker, so truncation can be detected only if it breaks a face. */
static bool read_face(struct obj *obj, struct error *err) {
    int count = 0, first = 0, last = 0;
    for (struct word word; count <= MODEL_TRIANGLES_MAX + 2 && lines_word(&obj->lines, &word);
         count++) {
        if (!(last = read_corner(&obj->mesh, word)))
            return lines_refuse(&obj->lines, "a face has a bad corner", err);
        first = first ? first : last;
    }
    if (obj->lines.at == obj->lines.end && (count < 3 || last < first))
        return error_set(err, CUT_SHORT);
    if (obj->next_material)
        take_next_material(obj);
    if (obj->mesh.materials->len > MODEL_PARTS_MAX)
        return error_set(err, "it is over the limit of %d materials; merge some of them",
                         MODEL_PARTS_MAX);
    return mesh_end_face(&obj->mesh, obj->material, err);
}

static bool read_line(struct obj *obj, struct word key, struct error *err) {
    double numbers[3] = {0};
    if (word_is(key, "v"))
        return read_position(obj, err);
    if (word_is(key, "f"))
        return read_face(obj, err);
    if (word_is(key, "vt") || word_is(key, "vn")) {
        lines_numbers(&obj->lines, numbers, 3);
        if (word_is(key, "vt"))
            mesh_add_texcoord(&obj->mesh, numbers);
        else
            mesh_add_normal(&obj->mesh, numbers);
    } else if (word_is(key, "usemtl")) {
        g_free(obj->next_material);
        obj->next_material = lines_rest(&obj->lines);
    } else if (word_is(key, "mtllib") && obj->library_lines->len < LIBRARY_LINES_MAX) {
        g_ptr_array_add(obj->library_lines, lines_rest(&obj->lines));
    } else if (word_is(key, "#MRGB")) {
        read_paint(obj);
    }
    obj->has_surfaces |= word_is(key, "surf");
    return true;
}

/* Returns whether any of the named MTL files exists. */
static bool read_libraries(const struct model_files *files, const char *names,
                           struct mtl_libraries *libraries) {
    g_autoptr(GPtrArray) paths = mtl_find_files(files, names);
    for (guint i = 0; i < paths->len; i++) {
        struct error err;
        g_autoptr(GBytes) file =
            result_read_source(files->result, paths->pdata[i], MTL_MAX_BYTES, &err);
        if (file)
            mtl_read(libraries, paths->pdata[i], file);
        else
            result_note(files->result, paths->pdata[i], "%s", err.text);
    }
    return paths->len > 0;
}

/* An MTL file is often renamed along with its model, so the model's own name is tried as a
 * fallback. Returns false if an MTL file is still missing. */
static bool find_libraries(const struct obj *obj, struct mtl_libraries *libraries) {
    const struct model_files *files = &obj->mesh.draft->files;
    const char *missing = NULL;
    for (guint i = 0; i < obj->library_lines->len; i++)
        if (!read_libraries(files, obj->library_lines->pdata[i], libraries))
            missing = obj->library_lines->pdata[i];
    g_autofree char *own = g_path_get_basename(files->model_path);
    memcpy(own + strlen(own) - 3, "mtl", 4);
    bool wants_one = missing || g_hash_table_size(obj->materials) > 0;
    if (wants_one && libraries->materials->len == 0 && read_libraries(files, own, libraries))
        missing = NULL;
    if (missing && missing[0])
        result_note(files->result, files->model_path,
                    "it is shown without its material file \"%.200s\": " FILE_MISSING, missing);
    return !missing;
}

static void give_materials(struct obj *obj) {
    static const char *const placeholders[] = {"", "(null)", "None", "default", "Default", NULL};
    struct mesh *mesh = &obj->mesh;
    struct mtl_libraries libraries = mtl_start();
    bool has_all = find_libraries(obj, &libraries) && libraries.materials->len > 0;
    /* If there is only one material, use it, whatever the model calls it. */
    const struct mtl_material *only = libraries.materials->len == 1 && mesh->materials->len <= 2
                                          ? libraries.materials->pdata[0]
                                          : NULL;
    if (only && mesh->materials->len == 1)
        g_array_index(mesh->materials, struct mesh_material, 0) = mtl_make_material(mesh, only);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, obj->materials);
    for (void *name, *index; g_hash_table_iter_next(&iterator, &name, &index);) {
        const struct mtl_material *found = only ? only : mtl_find(&libraries, name);
        if (found)
            g_array_index(mesh->materials, struct mesh_material, GPOINTER_TO_UINT(index)) =
                mtl_make_material(mesh, found);
        else if (has_all && !g_strv_contains(placeholders, name))
            result_note(mesh->draft->files.result, mesh->draft->files.model_path,
                        "a surface is plain, as its MTL file lacks the material \"%.80s\"; "
                        "export both again",
                        (const char *)name);
    }
    mtl_clear(&libraries);
}

static bool check_surfaces(const struct obj *obj, struct error *err) {
    static const char advice[] =
        "curved surfaces (NURBS) cannot be shown; export it as a polygon mesh";
    const struct model_files *files = &obj->mesh.draft->files;
    if (obj->has_surfaces && obj->mesh.triangles == 0)
        return error_set(err, "its %s", advice);
    if (obj->has_surfaces)
        result_note(files->result, files->model_path, "its %s", advice);
    return true;
}

bool read_obj(struct draft *draft, GBytes *file, struct error *err) {
    g_autoptr(GPtrArray) library_lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) materials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct obj obj = {mesh_start(draft), lines_of(file), library_lines, .materials = materials};
    obj.lines.joins = obj.lines.has_comments = obj.mesh.is_scan = true;
    bool ok = check_size(&obj.lines, err) && lines_check_text(&obj.lines, err);
    for (struct word key; ok && lines_next(&obj.lines, &key);)
        ok = read_line(&obj, key, err);
    if ((ok = ok && check_surfaces(&obj, err))) {
        give_materials(&obj);
        obj.mesh.full_color = obj.mesh.brightest > 2 ? 255 : 1;
        ok = mesh_finish(&obj.mesh, err);
    }
    g_free(obj.next_material);
    mesh_clear(&obj.mesh);
    return ok;
}
