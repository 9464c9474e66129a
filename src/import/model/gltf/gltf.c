/* Reads the glTF 2.0 or GLB container, and checks which extensions the file requires. */
#include "model/gltf/gltf.h"

#include <string.h>

#include "files/limits.h"
#include "model/gltf/primitive.h"
#include "model/readers.h"

#define GLB_HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

/* Narrows the text to the JSON chunk. */
static bool split_glb(struct gltf *gltf, GBytes *file, const char **text, size_t *size) {
    const char *bytes = *text;
    size_t start = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES;
    if (*size < start || word_at(bytes + 8) > *size ||
        word_at(bytes + GLB_HEADER_BYTES) > *size - start)
        return error_set(gltf->err, CUT_SHORT);
    size_t json_size = word_at(bytes + GLB_HEADER_BYTES);
    size_t binary = start + json_size + CHUNK_HEADER_BYTES;
    if (binary <= *size && memcmp(bytes + binary - 4, "BIN", 4) == 0)
        gltf->own_buffer = g_bytes_new_from_bytes(file, binary, *size - binary);
    *text += start;
    *size = json_size;
    return true;
}

static bool parse(struct gltf *gltf, GBytes *file) {
    size_t size;
    const char *text = g_bytes_get_data(file, &size);
    if (size >= 4 && memcmp(text, "glTF", 4) == 0 && !split_glb(gltf, file, &text, &size))
        return false;
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    size_t first = mark;
    while (first < size && g_ascii_isspace(text[first]))
        first++;
    if (first < size && text[first] && text[first] != '{')
        return error_set(gltf->err, "this is not a glTF 2.0 file; download or export it again");
    if (!limits_allow_memory(3 * (int64_t)size, gltf->err))
        return false;
    json_tokener *tokener = json_tokener_new_ex(128);
    gltf->root = json_tokener_parse_ex(tokener, text + mark, (int)(size - mark));
    enum json_tokener_error problem = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    if (problem == json_tokener_continue)
        return error_set(gltf->err, CUT_SHORT);
    if (!gltf->root)
        return gltf_damaged(gltf, json_tokener_error_desc(problem));
    return g_str_has_prefix(gltf_text(gltf_member(gltf->root, "asset"), "version"), "2.") ||
           error_set(gltf->err, "this is not glTF 2.0; export it again as glTF 2.0");
}

/* Whether a model keeps its shape and its colours when this extension is ignored. */
static bool is_cosmetic(const char *name) {
    static const char *const others[] = {"KHR_animation_pointer", "EXT_lights_image_based", NULL};
    return strstr(name, "_materials_") || g_strv_contains(others, name);
}

static bool check_extensions(struct gltf *gltf) {
    static const char *const known[] = {"KHR_draco_mesh_compression",
                                        "EXT_meshopt_compression",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_transform",
                                        "EXT_texture_webp",
                                        "EXT_texture_avif",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_xmp_json_ld",
                                        "KHR_lights_punctual",
                                        "KHR_materials_unlit",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_sheen",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_specular",
                                        "KHR_materials_ior",
                                        "KHR_materials_transmission",
                                        "KHR_materials_volume",
                                        NULL};
    for (int is_required = 0; is_required < 2; is_required++) {
        json_object *list =
            gltf_member(gltf->root, is_required ? "extensionsRequired" : "extensionsUsed");
        for (size_t i = 0; i < gltf_length(list); i++) {
            const char *name = json_object_get_string(gltf_at(list, i));
            if (!name || g_strv_contains(known, name))
                continue;
            if (is_required && strcmp(name, "KHR_texture_basisu") == 0)
                return error_set(gltf->err,
                                 "its textures are compressed as KTX2, which kmspin cannot read; "
                                 "export it again with PNG, JPEG or WebP textures");
            if (is_required && !is_cosmetic(name))
                return error_set(gltf->err,
                                 "it needs the extension %.80s, which kmspin lacks; export it "
                                 "without that extension",
                                 name);
            result_remark(gltf->draft->files.result, "left out: %.80s", name);
        }
    }
    return true;
}

bool read_gltf(struct draft *draft, GBytes *file, struct error *err) {
    struct gltf gltf = {
        .draft = draft,
        .loaded = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
        .materials = g_hash_table_new_full(NULL, NULL, NULL, gltf_free_known_material),
        .err = err};
    bool ok = parse(&gltf, file) && check_extensions(&gltf);
    json_object *materials = gltf_member(gltf.root, "materials");
    for (size_t i = 0; i < gltf_length(materials); i++)
        gltf.marks_two_sides |= gltf_flag(gltf_at(materials, i), "doubleSided");
    ok = ok && gltf_add_scene(&gltf);
    g_hash_table_unref(gltf.loaded);
    g_hash_table_unref(gltf.materials);
    g_bytes_unref(gltf.own_buffer);
    json_object_put(gltf.root);
    return ok;
}
