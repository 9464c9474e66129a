/* Prefilters the environment for rough surfaces. The panorama becomes a quadtree of patches. The
 * sum over a specular lobe uses large patches where the lobe is flat and small patches near its
 * peak. It therefore has no sampling noise, misses no small bright lamp, and needs only a few
 * hundred terms. */
#include "environment/blur.h"

#include <glib.h>

#define LEVELS 7       /* from half the panorama's width down to 4x2 */
#define FINENESS 0.65F /* the widest patch, as a share of its angle from the peak */

/* Web viewers blur an environment in several passes, which gives a narrower peak than a single GGX
 * lobe and reaches past the horizon. Authors choose their roughness by what they see in those
 * viewers, so these two constants imitate that blur. */
#define PEAK_WIDTH 0.57F
#define WRAP 0.6F

struct patch {
    vec3 light;             /* radiance times area */
    vec3 middle, brightest; /* mean directions, weighted by area and by light */
    float area;
};

struct blur {
    struct patch *levels[LEVELS];
};

static int width_of(int level) {
    return PANORAMA_WIDTH >> (level + 1);
}

static struct patch *patch_at(const struct blur *blur, int level, int x, int y) {
    return &blur->levels[level][y * width_of(level) + x];
}

struct builder {
    const struct panorama *panorama;
    struct blur *blur;
};

static void add_pixel(void *context, int x, int y, vec3 direction) {
    const struct builder *builder = context;
    struct patch *patch = patch_at(builder->blur, 0, x / 2, y / 2);
    float *light = (float *)builder->panorama->light[y][x];
    float area = sqrtf(1 - direction[1] * direction[1]);
    patch->area += area;
    glm_vec3_muladds(light, area, patch->light);
    glm_vec3_muladds(direction, area, patch->middle);
    glm_vec3_muladds(direction, area * (glm_vec3_hadd(light) + 1e-3F), patch->brightest);
}

struct blur *blur_create(const struct panorama *panorama) {
    struct blur *blur = g_new(struct blur, 1);
    for (int level = 0; level < LEVELS; level++)
        blur->levels[level] = g_new0(struct patch, width_of(level) * width_of(level) / 2);
    panorama_visit(add_pixel, &(struct builder){panorama, blur});
    for (int level = 0; level < LEVELS; level++) {
        for (int i = 0, width = width_of(level); i < width * width / 2; i++) {
            struct patch *patch = &blur->levels[level][i];
            if (level + 1 < LEVELS) {
                struct patch *parent = patch_at(blur, level + 1, i % width / 2, i / width / 2);
                parent->area += patch->area;
                glm_vec3_add(parent->light, patch->light, parent->light);
                glm_vec3_add(parent->middle, patch->middle, parent->middle);
                glm_vec3_add(parent->brightest, patch->brightest, parent->brightest);
            }
            glm_vec3_normalize(patch->middle);
            glm_vec3_normalize(patch->brightest);
        }
    }
    return blur;
}

void blur_destroy(struct blur *blur) {
    for (int level = 0; level < LEVELS; level++)
        g_free(blur->levels[level]);
    g_free(blur);
}

struct sum {
    const struct blur *blur;
    vec3 direction, light;
    float alpha_squared, wrap, weight;
    float spans_squared[LEVELS];
};

/* The GGX lobe, with the view direction along the normal. */
static float lobe(const struct sum *sum, float cosine) {
    float spread = (1 - cosine) + (1 + cosine) * sum->alpha_squared;
    return cosine > -sum->wrap ? (cosine + sum->wrap) / (spread * spread) : 0;
}

static void add_patch(struct sum *sum, int level, int x, int y) {
    struct patch *patch = patch_at(sum->blur, level, x, y);
    float cosine = glm_vec3_dot(patch->middle, sum->direction);
    float angle_squared = 2 * (1 - cosine) + 4 * sum->alpha_squared;
    if (level > 0 && sum->spans_squared[level] > (angle_squared < 1 ? angle_squared : 1) &&
        cosine > -0.7F - sum->wrap) {
        for (int i = 0; i < 4; i++)
            add_patch(sum, level - 1, 2 * x + i % 2, 2 * y + i / 2);
        return;
    }
    sum->weight += patch->area * lobe(sum, cosine);
    glm_vec3_muladds(patch->light, lobe(sum, glm_vec3_dot(patch->brightest, sum->direction)),
                     sum->light);
}

void blur_sample(const struct blur *blur, vec3 direction, float roughness, vec3 light) {
    /* A lobe that is narrower than the smallest patches would sample only their centres. */
    float alpha = fmaxf(PEAK_WIDTH * roughness * roughness, GLM_PIf / (float)width_of(0));
    struct sum sum = {
        .blur = blur, .alpha_squared = alpha * alpha, .wrap = WRAP * roughness * roughness};
    glm_vec3_copy(direction, sum.direction);
    for (int level = 0; level < LEVELS; level++)
        sum.spans_squared[level] = glm_pow2(2 * GLM_PIf / (float)width_of(level) / FINENESS);
    for (int i = 0; i < 8; i++)
        add_patch(&sum, LEVELS - 1, i % 4, i / 4);
    glm_vec3_divs(sum.light, sum.weight, light);
}
