#include "picture/cicp.h"

#include <cglm/cglm.h>
#include <string.h>

#include "base/color.h"
#include "base/util.h"

#define WHITE_NITS 203   /* paper white in HDR, by ITU-R BT.2408 */
#define KNEE 0.6F        /* light up to this share of white is never compressed */
#define PEAK_SAMPLES 256 /* along each side */
#define ENCODING_STEPS 16384

static const struct {
    int code;
    double xy[4][2];
} known_primaries[] = {
    {1, {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, {0.3127, 0.3290}}},
    {5, {{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, {0.3127, 0.3290}}},
    {6, {{0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}, {0.3127, 0.3290}}},
    {9, {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, {0.3127, 0.3290}}},
    {11, {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}}},
    {12, {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.3290}}},
};

void cicp_set_gamma(struct cicp *cicp, double gamma) {
    bool is_own = gamma > 0.1 && gamma < 10 && fabs(gamma - 2.2) > 0.06;
    cicp->transfer = is_own ? TRANSFER_POWER : TRANSFER_SRGB;
    cicp->gamma = gamma;
}

struct cicp cicp_from_code_points(int primaries, int transfer) {
    struct cicp cicp = {.transfer = transfer == 16   ? TRANSFER_PQ
                                    : transfer == 18 ? TRANSFER_HLG
                                                     : TRANSFER_SRGB};
    if (transfer == 5 || transfer == 8)
        cicp_set_gamma(&cicp, transfer == 5 ? 2.8 : 1);
    for (int i = 0; i < COUNT_OF(known_primaries); i++)
        if (i == 0 || known_primaries[i].code == primaries)
            memcpy(cicp.xy, known_primaries[i].xy, sizeof cicp.xy);
    return cicp;
}

/* The matrix from RGB to XYZ, scaled so that the picture's own white is (1, 1, 1). */
static void find_matrix(const double xy[4][2], mat3 out) {
    vec3 points[4], strengths;
    for (int i = 0; i < 4; i++)
        glm_vec3_copy((vec3){(float)xy[i][0], (float)xy[i][1], (float)(1 - xy[i][0] - xy[i][1])},
                      points[i]);
    for (int i = 0; i < 3; i++)
        glm_vec3_div(points[i], points[3], out[i]);
    mat3 back;
    glm_mat3_inv(out, back);
    glm_mat3_mulv(back, (vec3){1, 1, 1}, strengths);
    for (int i = 0; i < 3; i++)
        glm_vec3_scale(out[i], strengths[i], out[i]);
}

/* Converts a stored value to linear light, where 1 is paper white. For HLG the result is scene
 * light, from 0 to 1. */
static double light_of(const struct cicp *cicp, double stored) {
    if (cicp->transfer == TRANSFER_HLG)
        return stored <= 0.5 ? stored * stored / 3
                             : (exp((stored - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    if (cicp->transfer == TRANSFER_SRGB)
        return linear_from_srgb((float)stored);
    if (cicp->transfer == TRANSFER_POWER)
        return pow(stored, cicp->gamma);
    double root = pow(stored, 1 / 78.84375);
    return pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125) *
           10000 / WHITE_NITS;
}

struct converter {
    float light[UINT16_MAX + 1];
    uint8_t stored[ENCODING_STEPS + 1];
    mat3 to_srgb;
    bool is_hlg;
};

/* A colour outside sRGB's gamut is desaturated, at the same brightness, until it fits. */
static void read_light(struct converter *converter, const uint8_t *at, vec3 light) {
    uint16_t samples[3];
    memcpy(samples, at, sizeof samples);
    glm_mat3_mulv(converter->to_srgb,
                  (vec3){converter->light[samples[0]], converter->light[samples[1]],
                         converter->light[samples[2]]},
                  light);
    float grey = rgb_brightness((struct rgb){light[0], light[1], light[2]}),
          least = glm_vec3_min(light);
    if (least < 0 && grey > 0)
        glm_vec3_lerp((vec3){grey, grey, grey}, light, grey / (grey - least), light);
    if (converter->is_hlg && grey > 0) /* as a display of 1,000 nits shows it */
        glm_vec3_scale(light, powf(grey, 0.2F) * 1000 / WHITE_NITS, light);
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The brightest thousandth of the pixels may clip, so that one glint does not dim the whole
 * picture. */
static float find_peak(struct converter *converter, struct deep_image image) {
    const size_t count = (size_t)PEAK_SAMPLES * PEAK_SAMPLES;
    g_autofree float *peaks = g_new(float, count);
    for (size_t i = 0; i < count; i++) {
        size_t x = (size_t)((uint64_t)(i % PEAK_SAMPLES) * (uint64_t)image.width_px / PEAK_SAMPLES);
        size_t y =
            (size_t)((uint64_t)(i / PEAK_SAMPLES) * (uint64_t)image.height_px / PEAK_SAMPLES);
        vec3 light;
        read_light(converter,
                   image.samples + y * (size_t)image.pitch + 2 * x * (size_t)image.channels, light);
        peaks[i] = glm_max(glm_vec3_max(light), 1);
    }
    qsort(peaks, count, sizeof *peaks, by_value);
    return peaks[count - count / 1000];
}

/* Applies Reinhard's curve with a white point to light above the knee. All three channels are
 * scaled equally, which preserves the hue. With a peak of 1, nothing changes. */
static void compress(vec3 light, float peak) {
    float most = glm_vec3_max(light);
    if (most <= KNEE)
        return;
    float over = (most - KNEE) / (1 - KNEE), top = (peak - KNEE) / (1 - KNEE);
    float kept = glm_min(over * (1 + over / (top * top)) / (1 + over), 1);
    glm_vec3_scale(light, (KNEE + (1 - KNEE) * kept) / most, light);
}

void cicp_to_srgb(const struct cicp *cicp, struct deep_image image) {
    g_autofree struct converter *converter = g_new0(struct converter, 1);
    int full = (1 << image.bits) - 1;
    for (int i = 0; i <= full; i++)
        converter->light[i] = (float)light_of(cicp, (double)i / full);
    for (int i = 0; i <= ENCODING_STEPS; i++)
        converter->stored[i] = byte_from_share(srgb_from_linear((double)i / ENCODING_STEPS));
    mat3 own, srgb;
    find_matrix(cicp->xy, own);
    find_matrix(known_primaries[0].xy, srgb);
    glm_mat3_inv(srgb, srgb);
    glm_mat3_mul(srgb, own, converter->to_srgb);
    converter->is_hlg = cicp->transfer == TRANSFER_HLG;

    float peak = cicp->transfer < TRANSFER_PQ ? 1
                 : cicp->peak_nits > 0        ? glm_max((float)cicp->peak_nits / WHITE_NITS, 1)
                                              : find_peak(converter, image);
    size_t channels = (size_t)image.channels;
    for (size_t y = 0; y < (size_t)image.height_px; y++) {
        uint8_t *row = image.samples + y * (size_t)image.pitch;
        for (size_t x = 0; x < (size_t)image.width_px; x++) {
            vec3 light;
            uint16_t last;
            read_light(converter, row + 2 * x * channels, light);
            memcpy(&last, row + 2 * ((x + 1) * channels - 1), sizeof last);
            compress(light, peak);
            row[(x + 1) * channels - 1] = byte_from_share((float)last / (float)full); /* alpha */
            for (size_t i = 0; i < 3; i++)
                row[x * channels + i] = converter->stored[(
                    int)(light[i] > 0 ? glm_min(light[i], 1) * ENCODING_STEPS + 0.5F : 0)];
        }
    }
}
