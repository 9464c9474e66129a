#include "environment/environment.h"

#include "environment/tiles.h"
#include "files/limits.h"
#include "picture/texture.h"

#define PANORAMA_MAX_BYTES (512 * MEGABYTE)

static bool read_file(struct result *result, const char *path, struct panorama *panorama) {
    struct error err;
    g_autoptr(GBytes) file = result_read_source(result, path, PANORAMA_MAX_BYTES, &err);
    if (file && panorama_read(g_bytes_get_data(file, NULL), g_bytes_get_size(file), panorama, &err))
        return true;
    g_autofree char *text =
        g_strconcat(err.text, "; until then, the built-in studio lights the model", NULL);
    result_note(result, path, "%s", text);
    return false;
}

bool import_environment(struct result *result, const struct import_request *request,
                        struct error *) {
    const struct environment_options *options = &request->environment;
    g_autofree struct panorama *panorama = g_new(struct panorama, 1);
    if (!request->subject[0] || !read_file(result, request->subject, panorama))
        panorama_paint_studio(panorama);
    struct rgb color = rgb_from_hex((uint32_t)options->color);
    vec3 gain = {linear_from_srgb(color.r), linear_from_srgb(color.g), linear_from_srgb(color.b)};
    glm_vec3_scale(gain, (float)options->exposure / THOUSANDTHS, gain);
    for (int y = 0; y < PANORAMA_HEIGHT; y++)
        for (int x = 0; x < PANORAMA_WIDTH; x++)
            glm_vec3_mul(panorama->light[y][x], gain, panorama->light[y][x]);

    mat3 frame;
    panorama_frame((float)options->eye_bearing / THOUSANDTHS,
                   (float)options->eye_height / THOUSANDTHS, frame);
    struct balls balls = balls_reflect(panorama, frame);
    const int full_px = ENVIRONMENT_FULL_PX, lean_px = ENVIRONMENT_LEAN_TILE_PX;
    tiles_draw_full(&balls, texture_reserve(result, full_px, full_px, false));
    tiles_draw_lean(&balls, texture_reserve(result, ENVIRONMENT_COLUMNS * lean_px,
                                            ENVIRONMENT_LEAN_ROWS * lean_px, false));
    balls_clear(&balls);
    return true;
}
