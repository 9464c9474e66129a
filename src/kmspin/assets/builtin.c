/* The picture shows hills at dusk with the program's name. The sky, sun and lettering make it
 * obvious if a face is mirrored or turned. Positions run from 0 to 1, from the top left. Each shape
 * touches only its own pixels, because the first frame waits for this code. */
#include "assets/builtin.h"

#include <math.h>

#define SIDE_MAX_PX 1024

struct paint {
    uint8_t rgba[4];
};

static const struct paint cream = {{255, 243, 218, 255}};

static struct paint mix(struct paint a, struct paint b, float share) {
    for (int i = 0; i < 3; i++)
        a.rgba[i] = (uint8_t)((float)a.rgba[i] + (float)(b.rgba[i] - a.rgba[i]) * share + 0.5F);
    return a;
}

static struct paint *pixel_at(struct image *image, int x, int y) {
    return (struct paint *)image->pixels + (size_t)y * (size_t)image->width_px + x;
}

/* depth_px is how far the pixel's centre lies inside the shape. */
static void cover(struct paint *pixel, struct paint paint, float depth_px) {
    if (depth_px >= 0.5F)
        *pixel = paint;
    else if (depth_px > -0.5F)
        *pixel = mix(*pixel, paint, depth_px + 0.5F);
}

static void fill(struct image *image, int left, int top, int right, int bottom, struct paint with) {
    for (int y = top; y < bottom; y++)
        for (struct paint *at = pixel_at(image, left, y), *end = at + (right - left); at < end;)
            *at++ = with;
}

static void paint_sky(struct image *image) {
    static const struct paint stops[] = {{{44, 92, 186, 255}},
                                         {{122, 104, 200, 255}},
                                         {{238, 116, 140, 255}},
                                         {{255, 190, 110, 255}},
                                         {{255, 190, 110, 255}}};
    int side = image->width_px;
    for (int y = 0; y < side; y++) {
        float place = fminf(((float)y + 0.5F) / (float)side / 0.6F, 1) * 3;
        int stop = (int)place;
        fill(image, 0, y, side, y + 1, mix(stops[stop], stops[stop + 1], place - (float)stop));
    }
}

/* Paints a line with round ends, which is a disc if both ends are the same point. */
static void paint_stroke(struct image *image, const float ends[4], float radius) {
    float side = (float)image->width_px, r = radius * side;
    float x0 = ends[0] * side, y0 = ends[1] * side;
    float dx = ends[2] * side - x0, dy = ends[3] * side - y0;
    float per_length = 1 / fmaxf(dx * dx + dy * dy, 1e-6F);
    int left = (int)fmaxf(x0 + fminf(dx, 0) - r - 1, 0);
    int right = (int)fminf(x0 + fmaxf(dx, 0) + r + 2, side);
    int bottom = (int)fminf(y0 + fmaxf(dy, 0) + r + 2, side);
    for (int y = (int)fmaxf(y0 + fminf(dy, 0) - r - 1, 0); y < bottom; y++) {
        for (int x = left; x < right; x++) {
            float px = (float)x + 0.5F - x0, py = (float)y + 0.5F - y0;
            float along = (px * dx + py * dy) * per_length;
            along = CLAMP_TO(along, 0, 1);
            px -= along * dx;
            py -= along * dy;
            cover(pixel_at(image, x, y), cream, r - sqrtf(px * px + py * py));
        }
    }
}

static void paint_hills(struct image *image) {
    static const struct {
        float level, height, waves, phase;
        struct paint paint;
    } hills[] = {
        {0.535F, 0.055F, 7.5F, 5.5F, {{196, 88, 128, 255}}},
        {0.615F, 0.045F, 6.0F, 2.6F, {{112, 66, 142, 255}}},
        {0.690F, 0.028F, 5.0F, 0.2F, {{38, 58, 124, 255}}},
    };
    int side = image->width_px;
    for (int x = 0; x < side; x++) {
        int bottom = side; /* nearer hills first, so that no pixel is filled twice */
        float ridges[COUNT_OF(hills)];
        for (int i = COUNT_OF(hills) - 1; i >= 0; i--) {
            float angle = ((float)x + 0.5F) / (float)side * hills[i].waves + hills[i].phase;
            ridges[i] =
                (hills[i].level + hills[i].height * (sinf(angle) + 0.25F * sinf(2.3F * angle))) *
                (float)side;
            int top = MIN_OF((int)ridges[i] + 1, bottom);
            for (int y = top; y < bottom; y++)
                *pixel_at(image, x, y) = hills[i].paint;
            bottom = ridges[i] < (float)bottom ? top : bottom;
        }
        for (int i = 0; i < COUNT_OF(hills); i++) {
            int y = (int)ridges[i];
            if (i + 1 == COUNT_OF(hills) || ridges[i] < ridges[i + 1])
                cover(pixel_at(image, x, y), hills[i].paint, (float)y + 0.5F - ridges[i]);
        }
    }
}

static void paint_name(struct image *image) {
    /* Pen strokes on a grid where small letters reach from 0 to 6 in height. Each pair of
     * characters is a point: a digit for x, then a letter for y, with 'd' on the baseline. A space
     * lifts the pen. */
    static const struct {
        float advance;
        const char *strokes;
    } letters[] = {
        {7, "0m0d 4j0f 2h4d"},
        {11, "0d0j 0i1j3j4i4d 4i5j7j8i8d"},
        {7, "4j1j0i0h1g3g4f4e3d0d"},
        {7, "0a0j 0i1j3j4i4e3d1d0e"},
        {3, "0d0j 0m0m"},
        {4, "0d0j 0i1j3j4i4d"},
    };
    const float unit = 0.0155F, baseline = 0.875F;
    float left = 0.5F - 19.5F * unit;
    for (int i = 0; i < COUNT_OF(letters); i++) {
        for (const char *s = letters[i].strokes; s[2]; s += s[2] == ' ' ? 3 : 2) {
            if (s[2] == ' ')
                continue;
            float ends[4] = {
                left + (float)(s[0] - '0') * unit, baseline - (float)(s[1] - 'd') * unit,
                left + (float)(s[2] - '0') * unit, baseline - (float)(s[3] - 'd') * unit};
            paint_stroke(image, ends, 0.7F * unit);
        }
        left += letters[i].advance * unit;
    }
}

static void paint(struct image *image) {
    paint_sky(image);
    paint_stroke(image, (float[]){0.33F, 0.40F, 0.33F, 0.40F}, 0.125F);
    paint_hills(image);
    paint_name(image);

    int side = image->width_px, frame = side / 64;
    fill(image, 0, 0, side, frame, cream);
    fill(image, 0, side - frame, side, side, cream);
    fill(image, 0, 0, frame, side, cream);
    fill(image, side - frame, 0, side, side, cream);
}

const struct picture *builtin_picture(void) {
    static struct picture picture = {
        .width_px = SIDE_MAX_PX, .height_px = SIDE_MAX_PX, .paint = paint};
    if (!picture.id) {
        picture.id = picture_new_id();
        picture.level_count = picture_full_level_count(SIDE_MAX_PX, SIDE_MAX_PX);
    }
    return &picture;
}
