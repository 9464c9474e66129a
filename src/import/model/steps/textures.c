#include "model/steps/textures.h"

#include "files/limits.h"
#include "model/texture_mix.h"
#include "picture/texture.h"

static bool needs_alpha(const struct draft_texture *texture, int image) {
    if (texture->recipe == RECIPE_CHANNELS)
        return texture->images[3] == image;
    return texture->images[1] == image || texture->keeps_alpha;
}

static bool resize(GdkPixbuf **pixels, struct size size, struct error *err) {
    GdkPixbuf *old = *pixels;
    if (gdk_pixbuf_get_width(old) == size.width_px && gdk_pixbuf_get_height(old) == size.height_px)
        return true;
    *pixels = gdk_pixbuf_scale_simple(old, size.width_px, size.height_px, GDK_INTERP_BILINEAR);
    g_object_unref(old);
    return *pixels || limits_no_memory(err);
}

/* Texture coordinates refer to the pixels as they are stored, so EXIF and profiles do not apply. */
static GdkPixbuf *load(const struct draft_image *image, bool keeps_alpha, int side_px,
                       struct error *err) {
    struct decode_request request = {g_bytes_get_data(image->bytes, NULL),
                                     g_bytes_get_size(image->bytes),
                                     .enough_px = side_px,
                                     .on_shorter_side = true,
                                     .is_texture = true,
                                     .path = image->name};
    struct decoded decoded;
    bool ok = decode_picture(&request, &decoded, err);
    /* An opaque material shows the colours under transparent pixels, which scaling would lose. */
    if (ok && !keeps_alpha)
        decoded_make_opaque(&decoded);
    GdkPixbuf *pixels = ok ? g_steal_pointer(&decoded.pixels) : NULL;
    decoded_clear(&decoded);
    if (pixels)
        resize(&pixels,
               (struct size){power_of_two_from(gdk_pixbuf_get_width(pixels), side_px),
                             power_of_two_from(gdk_pixbuf_get_height(pixels), side_px)},
               err);
    return pixels;
}

static void go_without(const struct draft *draft, int image, const struct error *why) {
    result_go_without(draft->files.result, why);
    result_note(draft->files.result, draft->files.model_path,
                "a surface is shown without its texture \"%.200s\": %s",
                g_array_index(draft->images, struct draft_image, image).name, why->text);
}

/* An image that several channels use is decoded only once. Returns the first channel that uses the
 * same image as the channel "at". */
static int first_use(const struct draft_texture *texture, int at) {
    int first = 0;
    while (texture->images[first] != texture->images[at])
        first++;
    return first;
}

/* Returns the size of the largest image, or 0 if no image could be loaded. */
static struct size load_sources(const struct draft *draft, const struct draft_texture *texture,
                                int side_px, GdkPixbuf *sources[4]) {
    struct size size = {0};
    for (int i = 0; i < 4; i++) {
        int image = texture->images[i];
        const struct draft_image *own =
            image < 0 ? NULL : &g_array_index(draft->images, struct draft_image, image);
        struct error err;
        if (!own || !own->bytes || first_use(texture, i) < i)
            continue;
        if ((sources[i] = load(own, needs_alpha(texture, image), side_px, &err)))
            size = (struct size){MAX_OF(size.width_px, gdk_pixbuf_get_width(sources[i])),
                                 MAX_OF(size.height_px, gdk_pixbuf_get_height(sources[i]))};
        else
            go_without(draft, image, &err);
    }
    return size;
}

/* Tells a normal map from a height map. Most normals point straight out, which is stored as
 * blue. */
static bool has_normals(GdkPixbuf *pixels) {
    g_autoptr(GdkPixbuf) mean = gdk_pixbuf_scale_simple(pixels, 4, 4, GDK_INTERP_NEAREST);
    int blueness = 0;
    for (int i = 0; mean && i < 16; i++) {
        const uint8_t *pixel = gdk_pixbuf_read_pixels(mean) +
                               i / 4 * gdk_pixbuf_get_rowstride(mean) +
                               i % 4 * gdk_pixbuf_get_n_channels(mean);
        blueness += pixel[2] - (pixel[0] + pixel[1]) / 2;
    }
    return blueness > 16 * 40;
}

static bool make_texture(const struct draft *draft, const struct draft_texture *texture,
                         int side_px) {
    struct result *result = draft->files.result;
    GdkPixbuf *owned[4] = {0}, *sources[4];
    struct size size = load_sources(draft, texture, side_px, owned);
    size_t bytes = picture_levels_bytes(size.width_px, size.height_px,
                                        picture_full_level_count(size.width_px, size.height_px));
    bool ok = size.width_px > 0;
    if (ok && texture->may_be_heights && !has_normals(owned[0])) {
        result_remark(result, "left out: a bump map that holds heights, not normals");
        ok = false;
    }
    for (int i = 0; ok && i < 4; i++) {
        struct error err;
        /* Count the memory that the result already takes, or the next allocation could end the
         * whole import. */
        ok = !owned[i] || (limits_allow_memory((int64_t)(result->size + 3 * bytes / 2), &err) &&
                           resize(&owned[i], size, &err));
        if (!ok)
            go_without(draft, texture->images[i], &err);
        sources[i] = owned[first_use(texture, i)];
    }
    if (ok) {
        result_append(result, &(uint32_t){(uint32_t)(sizeof(struct picture_header) + bytes)},
                      sizeof(uint32_t));
        struct image level = texture_reserve(result, size.width_px, size.height_px, true);
        texture_mix(texture, sources, level);
        texture_finish(level);
    }
    for (int i = 0; i < 4; i++)
        g_clear_object(&owned[i]);
    return ok;
}

static bool is_most_seen(const struct draft *draft, int texture) {
    for (guint i = 0; i < draft->materials->len; i++) {
        const struct model_map *maps = draft_material_at(draft, i)->flat.maps;
        if (maps[MAP_COLOR].texture == texture || maps[MAP_NORMAL].texture == texture)
            return true;
    }
    return false;
}

/* Each texture gets an equal share of the remaining budget, so small textures leave more for large
 * textures. Colour and normal maps come last, so that they get what the other maps did not use. */
uint32_t textures_make(const struct draft *draft, int *numbers) {
    const struct model_options *options = &draft->request->model;
    uint32_t count = 0, left = draft->textures->len;
    int64_t end = (int64_t)draft->files.result->size + options->texture_mb * MEGABYTE;
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < draft->textures->len; i++) {
            if (is_most_seen(draft, (int)i) != pass)
                continue;
            double share_bytes = (double)(end - (int64_t)draft->files.result->size) / left--;
            int side_px = options->texture_side_px;
            while (side_px > 16 && (double)side_px * side_px * 16 / 3 > share_bytes)
                side_px /= 2;
            bool made = make_texture(
                draft, &g_array_index(draft->textures, struct draft_texture, i), side_px);
            numbers[i] = made ? (int)count++ : -1;
        }
    }
    return count;
}
