/* A material's textures: their images, samplers and coordinates. */
#include <math.h>
#include <string.h>

#include "files/limits.h"
#include "model/gltf/material.h"

struct placement {
    double matrix[2][3];
    int set;
    uint8_t wrap[2], is_pixelated;
};

static json_object *follow(struct gltf_maps *maps, const char *list, json_object *index) {
    json_object *entry = gltf_follow(maps->gltf, list, index);
    maps->has_failed |= !entry;
    return entry;
}

static int find_image(struct gltf *gltf, json_object *index, json_object *image) {
    const char *uri = gltf_text(image, "uri");
    bool is_file = uri[0] && !g_str_has_prefix(uri, "data:");
    g_autofree char *name =
        is_file ? g_strdup(uri) : g_strdup_printf("image %d", json_object_get_int(index));
    int known = draft_find_image(gltf->draft, name);
    if (known >= 0)
        return known;
    GBytes *bytes = NULL;
    size_t size;
    const uint8_t *view;
    if (uri[0])
        bytes = gltf_read_uri(gltf, uri, PICTURE_MAX_BYTES, gltf->err);
    else if ((view = gltf_view(gltf, gltf_member(image, "bufferView"), &size, NULL)))
        bytes = g_bytes_new(view, size);
    return draft_add_image(gltf->draft, name, bytes, gltf->err);
}

int gltf_image_of(struct gltf_maps *maps, json_object *use) {
    json_object *texture = use ? follow(maps, "textures", gltf_member(use, "index")) : NULL;
    json_object *holders[] = {texture, gltf_extension(texture, "EXT_texture_webp"),
                              gltf_extension(texture, "EXT_texture_avif"),
                              gltf_extension(texture, "KHR_texture_basisu")};
    json_object *index = NULL;
    for (int i = 0; i < COUNT_OF(holders) && !index; i++)
        index = gltf_member(holders[i], "source");
    json_object *image = index ? follow(maps, "images", index) : NULL;
    return image ? find_image(maps->gltf, index, image) : -1;
}

static uint8_t wrap_of(json_object *sampler, const char *key) {
    uint64_t code = gltf_count(sampler, key);
    return code == 33071 ? WRAP_CLAMP : code == 33648 ? WRAP_MIRROR : WRAP_REPEAT;
}

static struct placement placement_of(struct gltf_maps *maps, json_object *use) {
    json_object *sampler =
        gltf_member(follow(maps, "textures", gltf_member(use, "index")), "sampler");
    sampler = sampler ? follow(maps, "samplers", sampler) : NULL;
    json_object *transform = gltf_extension(use, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(transform, "rotation", 0);
    gltf_numbers(transform, "offset", offset, 2);
    gltf_numbers(transform, "scale", scale, 2);
    uint64_t set = gltf_count(gltf_member(transform, "texCoord") ? transform : use, "texCoord");
    return (struct placement){{{scale[0] * cos(angle), scale[1] * sin(angle), offset[0]},
                               {-scale[0] * sin(angle), scale[1] * cos(angle), offset[1]}},
                              (int)MIN_OF(set, 99),
                              {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")},
                              gltf_count(sampler, "magFilter") == 9728};
}

static bool is_same_matrix(double one[2][3], double other[2][3]) {
    bool is_same = true;
    for (int cell = 0; cell < 6; cell++)
        is_same &= one[cell / 3][cell % 3] == other[cell / 3][cell % 3];
    return is_same;
}

bool gltf_same_texcoords(struct gltf_maps *maps, json_object *one, json_object *other) {
    struct placement a = placement_of(maps, one), b = placement_of(maps, other);
    return a.set == b.set && is_same_matrix(a.matrix, b.matrix);
}

static struct affine as_affine(double m[2][3]) {
    return (struct affine){
        {{m[0][0], m[0][1], 0, m[0][2]}, {m[1][0], m[1][1], 0, m[1][2]}, {0, 0, 1, 0}}};
}

/* The first map's UV transform is applied as the vertices are read, so a material whose maps all
 * share one transform needs no work in the shader. The other maps' transforms are stored relative
 * to the first map's. */
static void place_map(struct gltf_maps *maps, struct placement *placement, struct model_map *map) {
    struct mapping *mapping = maps->mapping;
    if (mapping->sets[0] < 0) {
        mapping->sets[0] = placement->set;
        memcpy(mapping->matrix, placement->matrix, sizeof mapping->matrix);
    }
    if (placement->set == mapping->sets[0] && is_same_matrix(placement->matrix, mapping->matrix))
        return;
    struct affine first = as_affine(mapping->matrix), own = as_affine(placement->matrix), back;
    map->set = placement->set != mapping->sets[0] || !affine_invert(&first, &back);
    if (map->set && mapping->sets[1] >= 0 && mapping->sets[1] != placement->set) {
        result_remark(maps->gltf->draft->files.result,
                      "left out: a texture on a third set of texture coordinates");
        map->texture = -1;
        return;
    }
    if (map->set)
        mapping->sets[1] = placement->set;
    else
        own = affine_multiply(own, back);
    for (int cell = 0; cell < 6; cell++)
        map->matrix[cell / 3][cell % 3] = (float)own.m[cell / 3][cell % 3 == 2 ? 3 : cell % 3];
    maps->material->maps_lie_apart = true;
}

void gltf_set_map(struct gltf_maps *maps, enum map_kind kind, json_object *use,
                  const struct draft_texture *texture) {
    struct model_map *map = &maps->material->maps[kind];
    if (!use || (map->texture = draft_add_texture(maps->gltf->draft, texture)) < 0)
        return;
    struct placement placement = placement_of(maps, use);
    memcpy(map->wrap, placement.wrap, sizeof map->wrap);
    map->is_pixelated = placement.is_pixelated;
    place_map(maps, &placement, map);
}
