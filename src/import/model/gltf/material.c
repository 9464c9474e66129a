/* Reads glTF's materials and their extensions. For Phong and Blinn shading, only the maps that
 * those shaders use are read. */
#include "model/gltf/material.h"

#include <math.h>
#include <string.h>

#include "model/texture_mix.h"

static float share_of(json_object *object, const char *key, double otherwise) {
    return (float)fmin(fmax(gltf_number(object, key, otherwise), 0), 1);
}

static void read_color(json_object *object, const char *key, double otherwise, float out[3]) {
    double color[3] = {otherwise, otherwise, otherwise};
    gltf_numbers(object, key, color, 3);
    for (int i = 0; i < 3; i++)
        out[i] = (float)fmin(fmax(color[i], 0), 1000);
}

static bool is_for_phong(const struct gltf_maps *maps) {
    return maps->gltf->draft->request->model.is_for_phong || maps->material->is_unlit;
}

static struct draft_texture color_texture(struct gltf_maps *maps, json_object *use) {
    struct draft_texture texture = draft_texture_of(gltf_image_of(maps, use));
    texture.stays_srgb = is_for_phong(maps);
    return texture;
}

static void set_base_color(struct model_material *material, const float linear[3]) {
    for (int i = 0; i < 3; i++)
        material->color[i] = srgb_from_linear(linear[i]);
}

static float alpha_of(json_object *object, const char *key) {
    double color[4] = {1, 1, 1, 1};
    gltf_numbers(object, key, color, 4);
    return (float)fmin(fmax(color[3], 0), 1);
}

static void read_metal_and_roughness(struct gltf_maps *maps, json_object *source) {
    struct model_material *material = maps->material;
    json_object *use = gltf_member(source, "baseColorTexture");
    float base[3];
    read_color(source, "baseColorFactor", 1, base);
    set_base_color(material, base);
    material->color[3] = alpha_of(source, "baseColorFactor");
    material->metal = share_of(source, "metallicFactor", 1);
    material->roughness = share_of(source, "roughnessFactor", 1);
    struct draft_texture texture = color_texture(maps, use);
    texture.keeps_alpha = material->alpha_mode != ALPHA_OPAQUE;
    gltf_set_map(maps, MAP_COLOR, use, &texture);
}

static void read_specular_and_glossiness(struct gltf_maps *maps, json_object *source) {
    struct model_material *material = maps->material;
    json_object *diffuse = gltf_member(source, "diffuseTexture");
    json_object *gloss = gltf_member(source, "specularGlossinessTexture");
    if (diffuse && gloss && !gltf_same_texcoords(maps, diffuse, gloss)) {
        result_remark(maps->gltf->draft->files.result,
                      "left out: a specularGlossinessTexture whose coordinates differ from the "
                      "diffuseTexture's");
        gloss = NULL;
    }
    struct draft_texture texture = color_texture(maps, diffuse);
    texture.images[1] = gltf_image_of(maps, gloss);
    read_color(source, "diffuseFactor", 1, texture.factors);
    read_color(source, "specularFactor", 1, texture.factors + 3);
    texture.factors[6] = share_of(source, "glossinessFactor", 1);
    material->color[3] = alpha_of(source, "diffuseFactor");
    material->roughness = 1 - texture.factors[6];
    texture.recipe = RECIPE_GLOSS_COLOR;
    texture.keeps_alpha = material->alpha_mode != ALPHA_OPAQUE;
    if (diffuse && is_for_phong(maps)) { /* where the highlight comes from the settings */
        set_base_color(material, texture.factors);
        texture.recipe = RECIPE_COLOR;
        texture.images[1] = -1;
    }
    gltf_set_map(maps, MAP_COLOR, diffuse ? diffuse : gloss, &texture);
    if (material->maps[MAP_COLOR].texture < 0) {
        float base[3];
        material->metal = metal_from_specular(texture.factors, texture.factors + 3, base);
        set_base_color(material, base);
    } else if (!is_for_phong(maps)) {
        texture.recipe = RECIPE_GLOSS_SURFACE;
        texture.keeps_alpha = false;
        gltf_set_map(maps, MAP_SURFACE, diffuse ? diffuse : gloss, &texture);
        material->metal = material->roughness = 1;
    }
}

static void read_surface(struct gltf_maps *maps, json_object *source, json_object *surface) {
    json_object *occlusion = is_for_phong(maps) ? NULL : gltf_member(source, "occlusionTexture");
    struct draft_texture both = draft_texture_of(gltf_image_of(maps, occlusion));
    both.recipe = RECIPE_CHANNELS;
    both.has_occlusion = occlusion != NULL;
    both.factors[0] = share_of(occlusion, "strength", 1);
    if (occlusion && !(surface && gltf_same_texcoords(maps, surface, occlusion))) {
        gltf_set_map(maps, MAP_OCCLUSION, occlusion, &both);
        both.images[0] = -1;
    }
    both.images[1] = both.images[2] = gltf_image_of(maps, surface);
    gltf_set_map(maps, MAP_SURFACE, surface, &both);
}

static void read_normals(struct gltf_maps *maps, json_object *use) {
    struct draft_texture texture = draft_texture_of(gltf_image_of(maps, use));
    texture.recipe = RECIPE_NORMAL;
    texture.factors[0] = (float)fmin(fmax(gltf_number(use, "scale", 1), -1000), 1000);
    gltf_set_map(maps, MAP_NORMAL, use, &texture);
}

static void read_glow(struct gltf_maps *maps, json_object *source) {
    float *glow = maps->material->glow;
    double strength = gltf_number(gltf_extension(source, "KHR_materials_emissive_strength"),
                                  "emissiveStrength", 1);
    read_color(source, "emissiveFactor", 0, glow);
    for (int i = 0; i < 3; i++)
        glow[i] = (float)fmin(fmax(glow[i] * strength, 0), 200);
    json_object *use =
        glow[0] + glow[1] + glow[2] > 0 ? gltf_member(source, "emissiveTexture") : NULL;
    struct draft_texture texture = color_texture(maps, use);
    gltf_set_map(maps, MAP_GLOW, use, &texture);
    if (use && maps->material->maps[MAP_GLOW].texture < 0)
        memset(glow, 0, sizeof maps->material->glow);
}

/* The directional albedo of KHR_materials_sheen's lobe: the share of a uniform light that it
 * reflects to the eye. */
static double sheen_albedo(double roughness, double facing) {
    enum {
        STEPS = 24
    };
    double power = 1 / fmax(roughness * roughness, 0.01), sum = 0,
           across = sqrt(1 - facing * facing);
    for (int ring = 0; ring < STEPS; ring++) {
        double lit = (ring + 0.5) / STEPS;
        for (int step = 0; step < STEPS; step++) {
            double between =
                lit * facing + sqrt(1 - lit * lit) * across * cos((step + 0.5) * M_PI / STEPS);
            double halfway_squared = (lit + facing) * (lit + facing) / (2 + 2 * between);
            sum += (2 + power) * pow(fmax(1 - halfway_squared, 0), power / 2) * lit /
                   (4 * (lit + facing - lit * facing));
        }
    }
    /* The simple visibility term above lets too much light through at low roughness, so the sum is
     * scaled down. */
    return fmax(sum / (STEPS * STEPS) * (0.25 + 0.8 * roughness), 1e-3);
}

static void read_sheen(struct model_material *material, json_object *sheen) {
    read_color(sheen, "sheenColorFactor", 0, material->sheen);
    if (!sheen)
        return;
    double roughness = share_of(sheen, "sheenRoughnessFactor", 0);
    double low = log2(sheen_albedo(roughness, 0.25)), high = log2(sheen_albedo(roughness, 0.75));
    material->sheen_curve[0] = (float)fmin(1.5 * low - 0.5 * high, 0);
    material->sheen_curve[1] = (float)(2 * (high - low));
}

static void read_reflectance(struct model_material *material, json_object *source,
                             json_object *specular) {
    double ior = gltf_number(gltf_extension(source, "KHR_materials_ior"), "ior", 1.5);
    float usual = ior >= 1 ? (float)pow((ior - 1) / (ior + 1), 2) : 1;
    read_color(specular, "specularColorFactor", 1, material->reflectance);
    material->reflectance[3] = share_of(specular, "specularFactor", 1);
    for (int i = 0; i < 3; i++)
        material->reflectance[i] =
            fminf(material->reflectance[i] * usual, 1) * material->reflectance[3];
}

static void read_glass(struct model_material *material, json_object *glass, json_object *volume) {
    material->transmission = share_of(glass, "transmissionFactor", 0);
    double depths = gltf_number(volume, "thicknessFactor", 0) /
                    gltf_number(volume, "attenuationDistance", INFINITY);
    float passed[3];
    read_color(volume, "attenuationColor", 1, passed);
    for (int i = 0; i < 3; i++)
        material->absorption[i] = (float)fmin(fmax(-log2(fmax(passed[i], 1e-4)) * depths, 0), 1000);
}

static void note_left_out(struct gltf_maps *maps, json_object *object, const char *key) {
    if (gltf_member(object, key))
        result_remark(maps->gltf->draft->files.result, "left out: %s", key);
}

/* Packs four one-channel maps into one texture. A map whose texture coordinates differ from the
 * first map's is left out. */
static void read_layers(struct gltf_maps *maps, json_object *const holders[4]) {
    static const char *const keys[] = {"transmissionTexture", "thicknessTexture",
                                       "clearcoatTexture", "specularTexture"};
    struct draft_texture texture = draft_texture_of(-1);
    texture.recipe = RECIPE_CHANNELS;
    texture.sources[2] = 0;
    json_object *first = NULL;
    for (int i = 0; i < (is_for_phong(maps) ? 2 : 4); i++) {
        json_object *use = gltf_member(holders[i], keys[i]);
        first = first ? first : use;
        if (use && gltf_same_texcoords(maps, first, use))
            texture.images[i] = gltf_image_of(maps, use);
        else
            note_left_out(maps, holders[i], keys[i]);
    }
    gltf_set_map(maps, MAP_LAYERS, first, &texture);
}

static void read_refinements(struct gltf_maps *maps, json_object *source) {
    struct model_material *material = maps->material;
    json_object *glass = gltf_extension(source, "KHR_materials_transmission");
    json_object *volume = glass ? gltf_extension(source, "KHR_materials_volume") : NULL;
    json_object *coat = gltf_extension(source, "KHR_materials_clearcoat");
    json_object *specular = gltf_extension(source, "KHR_materials_specular");
    json_object *sheen = gltf_extension(source, "KHR_materials_sheen");
    read_glass(material, glass, volume);
    read_layers(maps, (json_object *[]){glass, volume, coat, specular});
    if (is_for_phong(maps))
        return;
    read_reflectance(material, source, specular);
    read_sheen(material, sheen);
    material->coat = share_of(coat, "clearcoatFactor", 0);
    material->coat_roughness = share_of(coat, "clearcoatRoughnessFactor", 0);
    bool has_sheen = material->sheen[0] + material->sheen[1] + material->sheen[2] > 0;
    json_object *use = has_sheen ? gltf_member(sheen, "sheenColorTexture")
                                 : gltf_member(specular, "specularColorTexture");
    struct draft_texture texture = color_texture(maps, use);
    gltf_set_map(maps, MAP_TINT, use, &texture);
    note_left_out(maps, has_sheen ? specular : NULL, "specularColorTexture");
    note_left_out(maps, sheen, "sheenRoughnessTexture");
    note_left_out(maps, coat, "clearcoatRoughnessTexture");
    note_left_out(maps, coat, "clearcoatNormalTexture");
}

bool gltf_read_material(struct gltf *gltf, json_object *source, struct draft_material *material,
                        struct mapping *mapping) {
    *material = draft_plain_material();
    *mapping = (struct mapping){{-1, -1}, {{1, 0, 0}, {0, 1, 0}}};
    struct model_material *flat = &material->flat;
    struct gltf_maps maps = {gltf, flat, mapping, false};
    const char *mode = gltf_text(source, "alphaMode");
    flat->alpha_mode = !strcmp(mode, "BLEND")  ? ALPHA_BLEND
                       : !strcmp(mode, "MASK") ? ALPHA_MASK
                                               : ALPHA_OPAQUE;
    flat->alpha_cutoff = (float)gltf_number(source, "alphaCutoff", 0.5);
    flat->is_unlit = gltf_extension(source, "KHR_materials_unlit") != NULL;
    flat->shows_back = gltf_flag(source, "doubleSided");

    json_object *metal = gltf_member(source, "pbrMetallicRoughness");
    json_object *gloss = gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    if (gloss)
        read_specular_and_glossiness(&maps, gloss);
    else
        read_metal_and_roughness(&maps, metal);
    if (!flat->is_unlit) {
        read_refinements(&maps, source);
        read_glow(&maps, source);
    }
    if (!is_for_phong(&maps))
        read_normals(&maps, gltf_member(source, "normalTexture"));
    if (!is_for_phong(&maps) || flat->transmission > 0)
        read_surface(&maps, source, gloss ? NULL : gltf_member(metal, "metallicRoughnessTexture"));

    /* Scanning software exports an open shell as one-sided, without meaning it to vanish when seen
     * from behind. */
    material->shows_back_if_open = !gltf->marks_two_sides && !material_is_see_through(flat);
    /* The usual conversion from microfacet roughness to a Blinn exponent. A roughness of 0.5 gives
     * kmspin's default highlight, and 1 gives no highlight. */
    if (source) {
        flat->shininess = (float)fmin(fmax(2 / pow(flat->roughness, 4) - 2, 2), 256);
        flat->specular = 0.6F * (1 - flat->roughness);
    }
    return !maps.has_failed;
}
