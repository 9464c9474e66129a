/* glTF's physically based materials, as near as Phong and Blinn come. */
#include <math.h>
#include <string.h>

#include "import/limits.h"
#include "import/model/gltf.h"

float srgb_from_linear(double value) {
    value = fmin(fmax(value, 0), 1);
    return (float)(value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055);
}

struct base_color {
    double factor[4], roughness;
    json_object *texture;
    bool is_unlit;
};

static struct base_color find_base_color(json_object *source) {
    json_object *metal = gltf_member(source, "pbrMetallicRoughness");
    json_object *gloss = gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    struct base_color base = {{1, 1, 1, 1},
                              gloss ? 1 - gltf_number(gloss, "glossinessFactor", 1)
                                    : gltf_number(metal, "roughnessFactor", 1),
                              gloss ? gltf_member(gloss, "diffuseTexture")
                                    : gltf_member(metal, "baseColorTexture"),
                              gltf_extension(source, "KHR_materials_unlit") != NULL};
    gltf_numbers(gloss ? gloss : metal, gloss ? "diffuseFactor" : "baseColorFactor", base.factor,
                 4);

    /* Some scans are black, with their photo as a glow: the old way to say "unlit". */
    double glow[3] = {0};
    gltf_numbers(source, "emissiveFactor", glow, 3);
    if (base.factor[0] + base.factor[1] + base.factor[2] == 0 && glow[0] + glow[1] + glow[2] > 0) {
        memcpy(base.factor, glow, sizeof glow);
        base.texture = gltf_member(source, "emissiveTexture");
        base.is_unlit = true;
    }
    return base;
}

static int find_image(struct gltf *gltf, json_object *index, json_object *image, bool keeps_alpha) {
    const char *uri = gltf_text(image, "uri");
    bool is_file = uri[0] && !g_str_has_prefix(uri, "data:");
    g_autofree char *name =
        is_file ? g_strdup(uri) : g_strdup_printf("image %d", json_object_get_int(index));
    int known = draft_find_image(gltf->draft, name, keeps_alpha);
    if (known >= 0)
        return known;
    GBytes *bytes = NULL;
    size_t size;
    const uint8_t *view;
    if (uri[0])
        bytes = gltf_read_uri(gltf, uri, PICTURE_MAX_BYTES, gltf->err);
    else if ((view = gltf_view(gltf, gltf_member(image, "bufferView"), &size, NULL)))
        bytes = g_bytes_new(view, size);
    return draft_add_image(gltf->draft, name, keeps_alpha, bytes, gltf->err);
}

static uint8_t wrap_of(json_object *sampler, const char *key) {
    uint64_t code = gltf_count(sampler, key);
    return code == 33071 ? WRAP_CLAMP : code == 33648 ? WRAP_MIRROR : WRAP_REPEAT;
}

static bool read_texture(struct gltf *gltf, json_object *use, struct model_material *material) {
    json_object *texture = gltf_follow(gltf, "textures", gltf_member(use, "index"));
    json_object *holders[] = {texture, gltf_extension(texture, "EXT_texture_webp"),
                              gltf_extension(texture, "EXT_texture_avif"),
                              gltf_extension(texture, "KHR_texture_basisu")};
    json_object *index = NULL, *sampler = gltf_member(texture, "sampler");
    for (int i = 0; i < COUNT_OF(holders) && !index; i++)
        index = gltf_member(holders[i], "source");
    if (!index)
        return texture != NULL;
    json_object *image = gltf_follow(gltf, "images", index);
    if (!image || (sampler && !(sampler = gltf_follow(gltf, "samplers", sampler))))
        return false;
    material->texture = find_image(gltf, index, image, material->alpha_mode != ALPHA_OPAQUE);
    material->wrap[0] = wrap_of(sampler, "wrapS");
    material->wrap[1] = wrap_of(sampler, "wrapT");
    material->is_pixelated = gltf_count(sampler, "magFilter") == 9728;
    return true;
}

static bool add_material(struct gltf *gltf, json_object *source, const struct base_color *base,
                         uint32_t *index) {
    struct draft_material material = draft_plain_material();
    struct model_material *flat = &material.flat;
    const char *mode = gltf_text(source, "alphaMode");
    flat->alpha_mode = !strcmp(mode, "BLEND")  ? ALPHA_BLEND
                       : !strcmp(mode, "MASK") ? ALPHA_MASK
                                               : ALPHA_OPAQUE;
    flat->alpha_cutoff = (float)gltf_number(source, "alphaCutoff", 0.5);
    for (int i = 0; i < 3; i++)
        flat->color[i] = srgb_from_linear(base->factor[i]);
    flat->color[3] = (float)fmin(fmax(base->factor[3], 0), 1);
    flat->is_unlit = base->is_unlit;
    flat->shows_back = gltf_flag(source, "doubleSided");
    /* A scanner leaves its open shell one-sided without meaning it to vanish from behind. */
    material.shows_back_if_open = !gltf->marks_two_sides && flat->alpha_mode != ALPHA_BLEND;

    /* The usual match of a Blinn lobe to a microfacet one. A roughness of 0.5 gives kmspin's own
     * default, and 1 gives no highlight. */
    double roughness = fmin(fmax(base->roughness, 0), 1);
    if (source) {
        flat->shininess = (float)fmin(fmax(2 / pow(roughness, 4) - 2, 2), 256);
        flat->specular = (float)(0.6 * (1 - roughness));
    }
    if (base->texture && !read_texture(gltf, base->texture, flat))
        return false;
    *index = draft_add_material(gltf->draft, &material);
    /* Each piece that blends gets a material of its own, so that the pieces can be sorted. */
    if (flat->alpha_mode != ALPHA_BLEND || *index > MODEL_PARTS_MAX / 16)
        g_hash_table_insert(gltf->materials, source, g_memdup2(index, sizeof *index));
    return true;
}

static void read_mapping(json_object *use, struct surface *surface) {
    json_object *transform = gltf_extension(use, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(transform, "rotation", 0);
    gltf_numbers(transform, "offset", offset, 2);
    gltf_numbers(transform, "scale", scale, 2);
    uint64_t set = gltf_count(gltf_member(transform, "texCoord") ? transform : use, "texCoord");
    *surface = (struct surface){0,
                                use ? (int)MIN_OF(set, 99) : -1,
                                {{scale[0] * cos(angle), scale[1] * sin(angle), offset[0]},
                                 {-scale[0] * sin(angle), scale[1] * cos(angle), offset[1]}}};
}

bool gltf_surface(struct gltf *gltf, json_object *index, struct surface *surface) {
    json_object *source = index ? gltf_follow(gltf, "materials", index) : NULL;
    if (index && !source)
        return false;
    struct base_color base = find_base_color(source);
    read_mapping(base.texture, surface);
    const uint32_t *known = g_hash_table_lookup(gltf->materials, source);
    if (known)
        surface->material = *known;
    return known || add_material(gltf, source, &base, &surface->material);
}
