#include "cli/pixel_check.h"

#include "cli/selftest_reference.h"
#include "flat/picture.h"

#define FRAME_SIDE_PX 128

bool pixel_check_run(struct gpu *gpu, struct renderer *renderer, int64_t view, double *worst_error,
                     struct error *err) {
    static struct picture ramp = {0, 256, 256, 9, .paint = reference_paint};
    ramp.id = ramp.id ? ramp.id : picture_new_id();
    bool is_from_above = view / 2 % 2;
    /* Later views show other faces, and shift a little, but none shows a face edge on. */
    int64_t round = view / PIXEL_CHECK_BASIC_VIEWS;
    double yaw_deg = (is_from_above ? -35 : 15) + (double)(round % 4 * 90 + round % 7);
    struct scene scene = {.look = {.color = {1, 1, 1},
                                   .yaw_deg = yaw_deg,
                                   .pitch_deg = is_from_above ? 30 : -10,
                                   .camera.at = {0, 0, 5},
                                   .fov_deg = 45,
                                   .light_position = {5, 5, 10},
                                   .light_color = {1, 0.9F, 0.8F},
                                   .shading = view % 2 ? SHADING_BLINN : SHADING_PHONG,
                                   .ambient = 0.1,
                                   .diffuse = 1,
                                   .specular = 0.4,
                                   .shininess = 16,
                                   .background = {0, 0.2F, 0.4F}}};
    for (int face = 0; face < FACE_COUNT; face++)
        scene.faces[face] = &ramp;
    static uint8_t pixels[FRAME_SIDE_PX * FRAME_SIDE_PX * 4];
    struct image frame = {FRAME_SIDE_PX, FRAME_SIDE_PX, pixels};
    struct viewport viewport = {FRAME_SIDE_PX, FRAME_SIDE_PX, .antialias = true};
    if (!capture_frame(gpu, renderer, &(struct composition){.scenes = {scene}}, &viewport, 0,
                       &frame, err))
        return false;
    *worst_error = fmax(*worst_error, reference_worst_error(&scene.look, &frame));
    return true;
}
