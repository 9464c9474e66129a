#include "model/texture_mix.h"

#include <cglm/cglm.h>

#include "picture/decoded.h"

struct tables {
    float linear[256];
    uint8_t stored[256];    /* the texture's value for each sRGB value */
    uint8_t occlusion[256]; /* the square root of the occlusion, with its strength applied */
    int mask_channel;       /* of a cutout mask: alpha if it has transparency, or else green */
};

static float brightness(const float color[3]) {
    return rgb_brightness((struct rgb){color[0], color[1], color[2]});
}

/* With a metal share m, diffuse = base (1 - m) (1 - r) / (1 - max specular), and specular is the
 * mix of r and base by m, where r is a dielectric's reflectance. That is a quadratic in m. */
float metal_from_specular(const float diffuse[3], const float specular[3], float base[3]) {
    const float r = DIELECTRIC_REFLECTANCE;
    float matte = (1 - glm_vec3_max((float *)specular)) / (1 - r), shine = brightness(specular);
    float b = brightness(diffuse) * matte + shine - 2 * r;
    float metal = shine > r ? glm_clamp_zo((sqrtf(b * b + 4 * r * (shine - r)) - b) / (2 * r)) : 0;
    for (int i = 0; i < 3; i++)
        base[i] = glm_clamp_zo(glm_lerp(diffuse[i] * matte / fmaxf(1 - metal, 1e-4F),
                                        (specular[i] - r * (1 - metal)) / fmaxf(metal, 1e-4F),
                                        metal * metal));
    return metal;
}

static void premultiply(uint8_t pixel[4]) {
    for (int i = 0; pixel[3] < 255 && i < 3; i++)
        pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
}

static void mix_gloss(const struct draft_texture *texture, const struct tables *tables,
                      uint8_t in[2][4], uint8_t out[4]) {
    float diffuse[3], specular[3], base[3];
    for (int i = 0; i < 3; i++) {
        diffuse[i] = tables->linear[in[0][i]] * texture->factors[i];
        specular[i] = tables->linear[in[1][i]] * texture->factors[3 + i];
    }
    float metal = metal_from_specular(diffuse, specular, base);
    const uint8_t surface[] = {255,
                               byte_from_share(1 - (float)in[1][3] / 255 * texture->factors[6]),
                               byte_from_share(metal)};
    bool is_surface = texture->recipe == RECIPE_GLOSS_SURFACE;
    for (int i = 0; i < 3; i++)
        out[i] = is_surface ? surface[i]
                            : byte_from_share(texture->stays_srgb ? srgb_from_linear(base[i])
                                                                  : sqrtf(base[i]));
    out[3] = texture->keeps_alpha ? in[0][3] : 255;
    premultiply(out);
}

/* The lean shader assumes that normals have unit length. */
static void renormalize(float scale, uint8_t pixel[4]) {
    int x = 2 * pixel[0] - 255, y = 2 * pixel[1] - 255, z = 2 * pixel[2] - 255;
    if (scale == 1 && abs(x * x + y * y + z * z - 255 * 255) < 255 * 255 / 25) /* within 2% */
        return;
    vec3 normal = {(float)x * scale, (float)y * scale, (float)z};
    float to_byte_range = 127.49F / glm_vec3_norm(normal);
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)(normal[i] * to_byte_range + 128);
}

/* One channel of one row of a source image. A missing channel reads as white. */
struct channel {
    const uint8_t *first;
    size_t step;
};

static struct channel channel_of(GdkPixbuf *source, int channel, size_t y) {
    static const uint8_t white = 255;
    if (!source || channel >= gdk_pixbuf_get_n_channels(source))
        return (struct channel){&white, 0};
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(source);
    return (struct channel){gdk_pixbuf_read_pixels(source) + y * pitch + channel,
                            (size_t)gdk_pixbuf_get_n_channels(source)};
}

static void mix_gloss_row(const struct draft_texture *texture, const struct tables *tables,
                          GdkPixbuf *const sources[4], size_t y, size_t width, uint8_t *out) {
    struct channel channels[8];
    for (int i = 0; i < 8; i++)
        channels[i] = channel_of(sources[i / 4], i % 4, y);
    for (size_t x = 0; x < width; x++) {
        uint8_t in[2][4];
        for (int i = 0; i < 8; i++)
            in[i / 4][i % 4] = channels[i].first[x * channels[i].step];
        mix_gloss(texture, tables, in, out + 4 * x);
    }
}

static void gather(const struct channel in[4], size_t width, uint8_t *out) {
    size_t x = 0;
    bool is_one_rgb = in[0].step == 3 && in[1].first == in[0].first + 1 &&
                      in[2].first == in[0].first + 2 && in[3].step == 0;
    for (const uint8_t *rgb = in[0].first; is_one_rgb && x + 1 < width; x++) {
        memcpy(out + 4 * x, rgb + 3 * x, 4);
        out[4 * x + 3] = 255;
    }
    for (; x < width; x++)
        for (size_t i = 0; i < 4; i++)
            out[4 * x + i] = in[i].first[x * in[i].step];
}

static void mix_row(const struct draft_texture *texture, const struct tables *tables,
                    GdkPixbuf *const sources[4], size_t y, size_t width, uint8_t *out) {
    struct channel in[4];
    for (int i = 0; i < 4; i++)
        in[i] = texture->recipe == RECIPE_CHANNELS
                    ? channel_of(sources[i], texture->sources[i], y)
                    : channel_of(i < 3 || texture->keeps_alpha ? sources[0] : NULL, i, y);
    if (texture->recipe == RECIPE_COLOR && sources[3] && texture->images[3] >= 0)
        in[3] = channel_of(sources[3], tables->mask_channel, y);
    gather(in, width, out);
    /* Copy to locals, as the compiler must assume that a store through a byte pointer aliases
     * anything else. */
    uint8_t *end = out + 4 * width;
    const struct draft_texture own = *texture;
    for (uint8_t *at = out; own.recipe == RECIPE_COLOR && at < end; at += 4) {
        at[0] = tables->stored[at[0]];
        at[1] = tables->stored[at[1]];
        at[2] = tables->stored[at[2]];
    }
    for (uint8_t *at = out; own.has_occlusion && at < end; at += 4)
        at[0] = tables->occlusion[at[0]];
    for (uint8_t *at = out; own.keeps_alpha && at < end; at += 4)
        premultiply(at);
    for (uint8_t *at = out; own.recipe == RECIPE_NORMAL && at < end; at += 4)
        renormalize(own.factors[0], at);
}

void texture_mix(const struct draft_texture *texture, GdkPixbuf *const sources[4],
                 struct image out) {
    bool is_cut_by_alpha = texture->recipe == RECIPE_COLOR && texture->images[3] >= 0 &&
                           sources[3] && decoded_is_logo(&(struct decoded){.pixels = sources[3]});
    struct tables tables = {.mask_channel = is_cut_by_alpha ? 3 : 1};
    for (int i = 0; i < 256; i++) {
        float value = (float)i / 255;
        tables.linear[i] = linear_from_srgb(value);
        tables.stored[i] =
            texture->stays_srgb ? (uint8_t)i : byte_from_share(sqrtf(tables.linear[i]));
        tables.occlusion[i] =
            byte_from_share(sqrtf(glm_lerp(1, value, glm_clamp_zo(texture->factors[0]))));
    }
    bool is_gloss =
        texture->recipe == RECIPE_GLOSS_COLOR || texture->recipe == RECIPE_GLOSS_SURFACE;
    size_t width = (size_t)out.width_px;
    for (size_t y = 0; y < (size_t)out.height_px; y++) {
        uint8_t *row = out.pixels + 4 * y * width;
        if (is_gloss)
            mix_gloss_row(texture, &tables, sources, y, width, row);
        else
            mix_row(texture, &tables, sources, y, width, row);
    }
}
