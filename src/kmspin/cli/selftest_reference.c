#include "cli/selftest_reference.h"

#include <math.h>

#include "base/util.h"

#define EDGE_CLEARANCE_PX 2

static struct point mix(double a, struct point p, double b, struct point q) {
    return (struct point){a * p.x + b * q.x, a * p.y + b * q.y, a * p.z + b * q.z};
}

static double dot(struct point p, struct point q) {
    return p.x * q.x + p.y * q.y + p.z * q.z;
}

static struct point unit(struct point p) {
    return mix(1 / sqrt(dot(p, p)), p, 0, p);
}

static struct point posed(const struct look *look, struct point p) {
    double yaw = look->yaw_deg * M_PI / 180, pitch = look->pitch_deg * M_PI / 180;
    p = (struct point){p.x * cos(yaw) + p.z * sin(yaw), p.y, p.z * cos(yaw) - p.x * sin(yaw)};
    return (struct point){p.x, p.y * cos(pitch) - p.z * sin(pitch),
                          p.z * cos(pitch) + p.y * sin(pitch)};
}

static double ramp(int channel, double across, double down) {
    return channel == 0 ? 0.2 + 0.7 * across : channel == 1 ? 0.9 - 0.6 * down : 0.5;
}

void reference_paint(struct image *image) {
    uint8_t *out = image->pixels;
    for (int y = 0; y < image->height_px; y++)
        for (int x = 0; x < image->width_px; x++)
            for (int channel = 0; channel < 4; channel++)
                *out++ = (uint8_t)lround(
                    255 * ramp(channel, (x + 0.5) / image->width_px, (y + 0.5) / image->height_px));
}

struct face_in_world {
    struct point normal, right, down;
};

struct hit {
    int face; /* -1 for the background */
    struct point at;
    double across, down;
};

static struct hit cast(const struct look *look, const struct face_in_world faces[FACE_COUNT],
                       const struct image *frame, int x, int y) {
    double step = 2 * tan(look->fov_deg * M_PI / 360) / frame->height_px;
    struct point eye = look->camera.at;
    struct point ray = {step * (x + 0.5 - frame->width_px / 2.0),
                        step * (frame->height_px / 2.0 - y - 0.5), -1};
    for (int i = 0; i < FACE_COUNT; i++) {
        double height = dot(eye, faces[i].normal) - 1, approach = -dot(ray, faces[i].normal);
        if (height <= 0 || approach <= 0)
            continue;
        struct point at = mix(1, eye, height / approach, ray);
        double across = dot(at, faces[i].right), down = dot(at, faces[i].down);
        if (fabs(across) <= 1 && fabs(down) <= 1)
            return (struct hit){i, at, (across + 1) / 2, (down + 1) / 2};
    }
    return (struct hit){.face = -1};
}

static double channel_of(struct rgb color, int channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : color.b;
}

static double shade(const struct look *look, struct point normal, const struct hit *hit,
                    int channel) {
    struct point light = unit(mix(1, look->light_position, -1, hit->at));
    struct point view = unit(mix(1, look->camera.at, -1, hit->at));
    double facing = dot(normal, light);
    bool phong = look->shading == SHADING_PHONG;
    double aim = phong ? dot(mix(2 * facing, normal, -1, light), view)
                       : dot(normal, unit(mix(1, light, 1, view)));
    double highlight = facing > 0 ? look->specular * pow(fmax(aim, 0), look->shininess) : 0;
    double surface = ramp(channel, hit->across, hit->down) * channel_of(look->color, channel);
    double lit = surface * (look->ambient + fmax(facing, 0)) + (phong ? surface : 1) * highlight;
    return fmin(lit * channel_of(look->light_color, channel), 1);
}

double reference_worst_error(const struct look *look, const struct image *frame) {
    struct face_in_world faces[FACE_COUNT] = {
        {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
        {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    };
    for (int i = 0; i < FACE_COUNT; i++)
        faces[i] = (struct face_in_world){posed(look, faces[i].normal), posed(look, faces[i].right),
                                          posed(look, faces[i].down)};
    double worst = 0;
    const uint8_t *pixel = frame->pixels;
    for (int y = 0; y < frame->height_px; y++) {
        for (int x = 0; x < frame->width_px; x++, pixel += 4) {
            struct hit hit = cast(look, faces, frame, x, y);
            bool is_inner = true;
            for (int corner = 0; corner < 4; corner++)
                is_inner &= cast(look, faces, frame, x + (corner % 2 ? 1 : -1) * EDGE_CLEARANCE_PX,
                                 y + (corner / 2 ? 1 : -1) * EDGE_CLEARANCE_PX)
                                .face == hit.face;
            for (int channel = 0; is_inner && channel < 3; channel++) {
                double expected = hit.face < 0 ? channel_of(look->background, channel)
                                               : shade(look, faces[hit.face].normal, &hit, channel);
                worst = fmax(worst, fabs(pixel[channel] - 255 * expected));
            }
        }
    }
    return worst;
}
