#include "environment/tiles.h"

#include <glib.h>

#include "base/color.h"
#include "environment/blur.h"
#include "flat/material.h"

/* Alpha is the RGBM multiplier of the full tiles. All dim pixels share this value, so that texture
 * filtering between them blends only the colour. */
#define LEAST_ALPHA 48
#define RANGE 8

static float roughness_of(int column) {
    return (float)column / (ENVIRONMENT_COLUMNS - 1);
}

/* A ball is sampled on an equal-area projection, which gives its rim enough samples. The rim is
 * where a reflection changes fastest. */
static void normal_at(vec2 place, vec3 normal) {
    float squared = glm_vec2_norm2(place), scale = sqrtf(fmaxf(2 - squared, 0));
    glm_vec3_copy((vec3){place[0] * scale, place[1] * scale, 1 - squared}, normal);
}

struct balls balls_reflect(const struct panorama *panorama, mat3 frame) {
    struct balls balls = {.sides = {301, 111, 61, 37, 25, 21, 17, 17}};
    struct blur *blur = blur_create(panorama);
    for (int column = 0; column < ENVIRONMENT_COLUMNS; column++) {
        int side = balls.sides[column];
        float roughness = roughness_of(column), step = 2 / (float)(side - 1);
        balls.light[column] = g_new0(vec3, side * side);
        for (int i = 0; i < side * side; i++) {
            int x = i % side, y = i / side;
            vec2 at = {(float)x * step - 1, (float)y * step - 1};
            if (glm_vec2_norm(at) > 1 + 2 * step)
                continue;
            /* A rough surface's lobe leans from the mirror direction toward the normal. */
            vec3 normal, direction;
            normal_at(at, normal);
            glm_vec3_scale(normal, 2 * normal[2], direction);
            direction[2] -= 1;
            glm_vec3_lerp(direction, normal, glm_pow2(roughness * roughness), direction);
            glm_mat3_mulv(frame, direction, direction);
            glm_vec3_normalize(direction);
            if (column == 0)
                panorama_sample(panorama, direction, balls.light[column][i]);
            else
                blur_sample(blur, direction, roughness, balls.light[column][i]);
        }
    }
    blur_destroy(blur);
    return balls;
}

void balls_clear(struct balls *balls) {
    for (int column = 0; column < ENVIRONMENT_COLUMNS; column++)
        g_free(balls->light[column]);
}

static void ball_sample(const struct balls *balls, int column, const vec2 place, vec3 light) {
    int side = balls->sides[column];
    float x = (place[0] + 1) * 0.49999F * (float)(side - 1),
          y = (place[1] + 1) * 0.49999F * (float)(side - 1);
    vec3 *corner = &balls->light[column][(int)y * side + (int)x], rows[2];
    glm_vec3_lerp(corner[0], corner[1], x - (float)(int)x, rows[0]);
    glm_vec3_lerp(corner[side], corner[side + 1], x - (float)(int)x, rows[1]);
    glm_vec3_lerp(rows[0], rows[1], y - (float)(int)y, light);
}

/* Finds where a tile's pixel lies on the equal-area projection, and returns the z of its normal. A
 * pixel outside the ball maps to the rim. */
static float place_of(int pixel, int side_px, vec2 place) {
    float scale = 2 / (ENVIRONMENT_BALL * (float)side_px), middle = (float)(side_px - 1) / 2;
    int x = pixel % side_px, y = pixel / side_px;
    glm_vec2_scale((vec2){(float)x - middle, (float)y - middle}, scale, place);
    float squared = glm_vec2_norm2(place), facing = sqrtf(glm_max(1 - squared, 0));
    glm_vec2_scale(place, 1 / sqrtf(glm_max(squared, 1 + facing)), place);
    return facing;
}

/* across and down give the tile's centre, in quarters of a tile. */
static uint8_t *pixel_in(struct image image, int side_px, int across, int down, int pixel) {
    int x = ((across - 2) * side_px / 4 + pixel % side_px + image.width_px) % image.width_px;
    int y = ((down - 2) * side_px / 4 + pixel / side_px + image.height_px) % image.height_px;
    return image.pixels + 4 * (size_t)(y * image.width_px + x);
}

/* The share of the incoming light that single scattering loses on a rough surface. */
static float energy_loss(float roughness) {
    return roughness * roughness * (0.3F + 0.38F * roughness);
}

static void put_light(vec3 light, uint8_t out[4]) {
    vec3 root;
    glm_vec3_sqrt(light, root);
    float most = glm_vec3_max(root) / RANGE;
    out[3] = (uint8_t)glm_clamp(most * 255 + 1, LEAST_ALPHA, 255);
    float scale = 255 / glm_max((float)out[3] / 255, most) / RANGE;
    for (int c = 0; c < 3; c++)
        out[c] = (uint8_t)(root[c] * scale + 0.499F);
}

/* There are about twice as many tiles as balls, so every second tile is the mean of two balls. */
void tiles_draw_full(const struct balls *balls, struct image image) {
    const int side = ENVIRONMENT_FULL_TILE_PX, last = ENVIRONMENT_FULL_TILES - 1;
    for (int i = 0; i < side * side; i++) {
        vec2 place;
        vec3 light, lights[ENVIRONMENT_COLUMNS];
        place_of(i, side, place);
        for (int column = 0; column < ENVIRONMENT_COLUMNS; column++)
            ball_sample(balls, column, place, lights[column]);
        for (int tile = 0; tile < last; tile++) {
            glm_vec3_center(lights[tile / 2], lights[(tile + 1) / 2], light);
            glm_vec3_scale(light, 1 - energy_loss((float)tile / (float)(last - 1)), light);
            put_light(light, pixel_in(image, side, tile, 4 * tile, i));
        }
        uint8_t *diffuse = pixel_in(image, side, last, 4 * last, i);
        glm_vec3_scale(lights[ENVIRONMENT_COLUMNS - 1], 1 - DIELECTRIC_REFLECTANCE, light);
        for (int c = 0; c < 3; c++)
            diffuse[c] = byte_from_share(sqrtf(light[c]) / 2);
    }
}

/* Evaluates the lighting of pbr.frag for one material. RGB gets the part that is multiplied by the
 * base colour, and alpha gets the part that is not. */
static void put_material(vec3 reflected, vec3 diffuse, float facing, float roughness, float metal,
                         uint8_t out[4]) {
    const float typical_base = 0.8F;
    float lost = energy_loss(roughness);
    float grazing = glm_pow2(glm_pow2(1 - facing) * (1 - roughness)) * (1 - facing),
          kept = 1 - lost - grazing;
    float matte =
        (1 - metal) * (1 - DIELECTRIC_REFLECTANCE - grazing) + 0.85F * metal * lost * typical_base;
    float white =
        glm_vec3_hadd(reflected) / 3 * ((1 - metal) * DIELECTRIC_REFLECTANCE * kept + grazing);
    vec3 gain;
    glm_vec3_scale(reflected, metal * kept, gain);
    glm_vec3_muladds(diffuse, matte, gain);
    /* The full tone map desaturates a highlight toward white. The lean shader's curve does not, so
     * the white is added here. */
    white += 0.05F * glm_max(glm_vec3_max(gain) - 1.5F, 0);
    for (int c = 0; c < 3; c++)
        out[c] = byte_from_share(sqrtf(gain[c]) / 2);
    out[3] = byte_from_share(sqrtf(white) / 1.5F);
}

void tiles_draw_lean(const struct balls *balls, struct image image) {
    const int side = ENVIRONMENT_LEAN_TILE_PX;
    for (int i = 0; i < side * side; i++) {
        vec2 place;
        vec3 diffuse, reflected;
        float facing = place_of(i, side, place);
        ball_sample(balls, ENVIRONMENT_COLUMNS - 1, place, diffuse);
        for (int column = 0; column < ENVIRONMENT_COLUMNS; column++) {
            ball_sample(balls, column, place, reflected);
            for (int row = 0; row < ENVIRONMENT_LEAN_ROWS; row++)
                put_material(reflected, diffuse, facing, roughness_of(column),
                             (float)row / (ENVIRONMENT_LEAN_ROWS - 1),
                             pixel_in(image, side, 4 * column, 4 * row, i));
        }
    }
}
