#include "render/clip.h"

static void set_colors(const GLint *at, const struct clip_frame *frame) {
    float red = frame->is_bt709 ? 0.2126F : 0.299F, blue = frame->is_bt709 ? 0.0722F : 0.114F;
    float luma = frame->is_full_range ? 1 : 255 / 219.0F,
          chroma = frame->is_full_range ? 1 : 255 / 224.0F;
    float to_red = 2 * (1 - red) * chroma, to_blue = 2 * (1 - blue) * chroma,
          green = 1 - red - blue;
    const float columns[3][3] = {{luma, luma, luma},
                                 {0, -to_blue * blue / green, to_blue},
                                 {to_red, -to_red * red / green, 0}};
    glUniformMatrix3fv(at[UNIFORM_YUV_TO_RGB], 1, GL_FALSE, columns[0]);
    glUniform3f(at[UNIFORM_YUV_OF_BLACK], frame->is_full_range ? 0 : 16 / 255.0F, 128 / 255.0F,
                128 / 255.0F);
}

/* A frame that lies in a larger texture loses a pixel at its edge, so that an enlarged frame does
 * not blend with the padding. */
static float share_of(const struct textures *textures, int side_px) {
    float share = texture_coordinate(textures, (float)side_px, side_px);
    return share < 1 ? texture_coordinate(textures, (float)side_px - 1, side_px) : 1;
}

static void set_place(const GLint *at, const struct textures *textures,
                      const struct clip_frame *frame) {
    float x = share_of(textures, frame->width_px), y = share_of(textures, frame->height_px);
    const float by_turns[4][9] = {{x, 0, 0, 0, y, 0, 0, 0, 1},
                                  {0, -y, 0, x, 0, 0, 0, y, 1},
                                  {-x, 0, 0, 0, -y, 0, x, y, 1},
                                  {0, y, 0, -x, 0, 0, x, 0, 1}};
    glUniformMatrix3fv(at[UNIFORM_TO_FRAME], 1, GL_FALSE, by_turns[frame->quarter_turns]);
}

bool clip_use(const struct program *program, struct textures *textures,
              const struct picture *picture, const struct clip_frame *frame,
              struct draw_failure *failure) {
    if (textures_load_frame(textures, picture, frame) && !draw_check_gl(picture, failure))
        return false;
    const GLint *at = program->uniforms;
    glUniform1i(at[UNIFORM_BLUE_CHROMA], 1);
    glUniform1i(at[UNIFORM_RED_CHROMA], 2);
    set_colors(at, frame);
    set_place(at, textures, frame);
    return true;
}
