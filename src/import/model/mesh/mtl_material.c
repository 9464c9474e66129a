#include "model/mesh/mtl_material.h"

#include <math.h>

#include "base/color.h"

struct maker {
    struct draft *draft;
    const struct mtl_material *source;
    struct mesh_material made;
    bool has_map;
};

static float share_of(double number) {
    return (float)fmin(fmax(number, 0), 1);
}

static int image_of(const struct maker *maker, const struct mtl_map *map) {
    return map->name ? draft_read_image(maker->draft, maker->source->library, map->name) : -1;
}

/* The first map's scale and offset are applied to the vertices. The other maps' are stored relative
 * to the first map's. */
static bool set_map(struct maker *maker, enum map_kind kind, const struct mtl_map *source,
                    const struct draft_texture *texture) {
    struct mesh_material *made = &maker->made;
    struct model_map *map = &made->draft.flat.maps[kind];
    if ((map->texture = draft_add_texture(maker->draft, texture)) < 0)
        return false;
    for (int i = 0; i < 2; i++) {
        float scale = source->scale[i] ? (float)source->scale[i] : 1,
              offset = (float)source->offset[i];
        if (!maker->has_map) {
            made->scale[i] = scale;
            made->offset[i] = offset;
        }
        float ratio = scale / made->scale[i], shift = offset - ratio * made->offset[i];
        map->matrix[i][i] = ratio;
        map->matrix[i][2] = i == 0 ? shift : 1 - ratio - shift; /* as v is flipped */
        map->wrap[i] = source->is_clamped ? WRAP_CLAMP : WRAP_REPEAT;
        made->draft.flat.maps_lie_apart |= ratio != 1 || shift != 0;
    }
    maker->has_map = true;
    return true;
}

static void make_color(struct maker *maker) {
    const struct mtl_material *source = maker->source;
    struct model_material *flat = &maker->made.draft.flat;
    /* "d 0" and "Tr 1" should mean invisible, but exporters that write them mean opaque. */
    double opacity = isnan(source->opacity) ? 1 - source->transparency : source->opacity;
    if (opacity > 0 && opacity < 1) {
        flat->color[3] = (float)opacity;
        flat->alpha_mode = ALPHA_BLEND;
    }
    const struct mtl_map *color =
        &source->maps[source->maps[MTL_COLOR].name ? MTL_COLOR : MTL_AMBIENT];
    const struct mtl_map *cutout = &source->maps[MTL_CUTOUT];
    struct draft_texture texture = draft_texture_of(image_of(maker, color));
    int mask = image_of(maker, cutout);
    texture.images[3] = mask == texture.images[0] ? -1 : mask;
    if (cutout->name && flat->alpha_mode == ALPHA_OPAQUE)
        flat->alpha_mode = ALPHA_MASK;
    flat->alpha_cutoff = 0.5F;
    texture.keeps_alpha = flat->alpha_mode != ALPHA_OPAQUE;
    texture.stays_srgb = maker->draft->request->model.is_for_phong;
    set_map(maker, MAP_COLOR, color->name ? color : cutout, &texture);
    /* Exporters write an arbitrary Kd beside a texture, even black, and viewers ignore it. */
    bool is_black = source->color[0] + source->color[1] + source->color[2] == 0;
    for (int i = 0; i < 3; i++) {
        flat->color[i] = color->name ? 1 : share_of(source->color[i]);
        maker->made.plain_color[i] = color->name && is_black ? 1 : share_of(source->color[i]);
    }
    if (color->name) /* a photograph already includes its highlights */
        flat->roughness = 0.85F;
}

/* In a textured material, a Ke with no map is there only to brighten old viewers, so it is
 * ignored. */
static void make_glow(struct maker *maker) {
    const struct mtl_material *source = maker->source;
    const struct mtl_map *map = &source->maps[MTL_GLOW];
    struct draft_texture texture = draft_texture_of(image_of(maker, map));
    texture.stays_srgb = maker->draft->request->model.is_for_phong;
    bool has_map = set_map(maker, MAP_GLOW, map, &texture);
    bool is_dark = !(source->glow[0] + source->glow[1] + source->glow[2] > 0);
    for (int i = 0; i < 3 && (has_map || (!map->name && !source->maps[MTL_COLOR].name)); i++)
        maker->made.draft.flat.glow[i] =
            has_map && is_dark ? 1 : linear_from_srgb(share_of(source->glow[i]));
}

static void make_surface(struct maker *maker) {
    const struct mtl_material *source = maker->source;
    struct model_material *flat = &maker->made.draft.flat;
    const struct mtl_map *bumps =
        &source->maps[source->maps[MTL_NORMAL].name ? MTL_NORMAL : MTL_BUMP];
    struct draft_texture texture = draft_texture_of(image_of(maker, bumps));
    texture.recipe = RECIPE_NORMAL;
    texture.factors[0] =
        isfinite(bumps->strength) ? (float)CLAMP_TO(bumps->strength, -1000, 1000) : 1;
    texture.may_be_heights = true;
    set_map(maker, MAP_NORMAL, bumps, &texture);

    const struct mtl_map *rough = &source->maps[MTL_ROUGHNESS], *metal = &source->maps[MTL_METAL];
    texture = draft_texture_of(-1);
    texture.recipe = RECIPE_CHANNELS;
    texture.images[1] = image_of(maker, rough);
    texture.images[2] = image_of(maker, metal);
    bool has_map = set_map(maker, MAP_SURFACE, rough->name ? rough : metal, &texture);
    if ((has_map && rough->name) || !isnan(source->roughness))
        flat->roughness = has_map && rough->name ? 1 : share_of(source->roughness);
    flat->metal = has_map && metal->name ? 1 : share_of(source->metal);
}

struct mesh_material mtl_make_material(struct mesh *mesh, const struct mtl_material *source) {
    struct maker maker = {mesh->draft, source, mesh_plain_material(), false};
    make_color(&maker);
    make_glow(&maker);
    if (!mesh->draft->request->model.is_for_phong)
        make_surface(&maker);
    for (guint i = 0; source->unused_maps && i < source->unused_maps->len; i++)
        result_remark(mesh->draft->files.result, "left out: the map \"%.80s\"",
                      (const char *)source->unused_maps->pdata[i]);
    return maker.made;
}
