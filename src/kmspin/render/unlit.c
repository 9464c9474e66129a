#include "render/unlit.h"

#include "render/clip.h"

#define BEYOND_ANY_SCREEN_PX 16384

static void draw_quad(const struct quad *quad, float right, float top, float bottom) {
    const float texels[] = {0, top, 0, bottom, right, top, right, bottom};
    program_enable_attributes(1 << ATTRIBUTE_CORNER | 1 << ATTRIBUTE_TEXEL);
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0, quad->corners);
    glVertexAttribPointer(ATTRIBUTE_TEXEL, 2, GL_FLOAT, GL_FALSE, 0, texels);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Draws the quad below, above, left and right of a hole. With the scissor, every pixel comes out as
 * it would from a single quad. */
static void draw_quad_around(struct pixel_box hole, const struct quad *quad, float right,
                             float bottom) {
    const struct pixel_box around[] = {
        {0, 0, BEYOND_ANY_SCREEN_PX, hole.bottom_px},
        {0, hole.top_px, BEYOND_ANY_SCREEN_PX, BEYOND_ANY_SCREEN_PX},
        {0, hole.bottom_px, hole.left_px, hole.top_px},
        {hole.right_px, hole.bottom_px, BEYOND_ANY_SCREEN_PX, hole.top_px}};
    glEnable(GL_SCISSOR_TEST);
    for (const struct pixel_box *box = around; box < around + COUNT_OF(around); box++) {
        if (box->top_px == box->bottom_px)
            continue;
        glScissor(box->left_px, box->bottom_px, box->right_px - box->left_px,
                  box->top_px - box->bottom_px);
        draw_quad(quad, right, 0, bottom);
    }
    glDisable(GL_SCISSOR_TEST);
}

static void blend_premultiplied(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

bool backdrop_draw(struct programs *programs, struct textures *textures,
                   const struct backdrop_layer *backdrop, struct rgb background,
                   struct draw_failure *failure) {
    const struct program *program = programs_use(
        programs, PROGRAM_BACKDROP, backdrop->count > 1 ? OPTION_MIXED : 0, &failure->error);
    if (!program)
        return draw_blame_shader(backdrop->pictures[backdrop->count - 1], failure);
    for (int i = backdrop->count - 1; i >= 0; i--) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)i);
        textures_load(textures, backdrop->pictures[i], PICTURE_SIDE_MAX_PX, SIZE_MAX);
        glActiveTexture(GL_TEXTURE0);
        if (!draw_check_gl(backdrop->pictures[i], failure))
            return false;
    }
    glUniform1i(program->uniforms[UNIFORM_OTHER_PICTURE], 1);
    glUniform2fv(program->uniforms[UNIFORM_STRENGTH], 1, backdrop->weights);
    glUniform3f(program->uniforms[UNIFORM_TINT], background.r, background.g, background.b);
    /* Both pictures have the same size. An enlarged picture must not blend with the texture's
     * padding. */
    int width_px = backdrop->pictures[0]->width_px, height_px = backdrop->pictures[0]->height_px;
    float inset_px = MAX_OF(width_px, height_px) == FACE_SIDE_MAX_PX ? 0.5F : 0;
    draw_quad_around(backdrop->hidden, &backdrop->quad,
                     texture_coordinate(textures, (float)width_px - inset_px, width_px),
                     texture_coordinate(textures, (float)height_px - inset_px, height_px));
    return true;
}

bool shadow_draw(struct programs *programs, const struct shadow_layer *shadow,
                 struct draw_failure *failure) {
    const struct program *program = programs_use(programs, PROGRAM_SHADOW, 0, &failure->error);
    if (!program)
        return draw_blame_shader(NULL, failure);
    static const float square[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    const GLint *at = program->uniforms;
    glUniformMatrix4fv(at[UNIFORM_TO_CLIP], 1, GL_FALSE, shadow->to_clip);
    glUniform2fv(at[UNIFORM_HALF_SIZE], 1, shadow->half_size);
    glUniform2fv(at[UNIFORM_CORE], 1, shadow->core);
    glUniform2f(at[UNIFORM_STRENGTH], shadow->darkness, shadow->glow);
    program_enable_attributes(1 << ATTRIBUTE_CORNER);
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0, square);
    blend_premultiplied();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
    return draw_check_gl(NULL, failure);
}

bool overlay_draw(struct programs *programs, struct textures *textures,
                  const struct overlay_layer *overlay, struct draw_failure *failure) {
    const struct picture *picture = overlay->picture;
    const struct program *program =
        programs_use(programs, PROGRAM_OVERLAY, overlay->frame ? OPTION_CLIP : 0, &failure->error);
    if (!program)
        return draw_blame_shader(picture, failure);
    if (!overlay->frame)
        textures_load(textures, picture, PICTURE_SIDE_MAX_PX, SIZE_MAX);
    else if (!clip_use(program, textures, picture, overlay->frame, failure))
        return false;
    glUniform1f(program->uniforms[UNIFORM_OPACITY], overlay->opacity);
    int end_row = overlay->row_count ? overlay->first_row + overlay->row_count : picture->height_px;
    bool is_opaque = !overlay->row_count || picture->is_plain; /* as a whole picture always is */
    if (!is_opaque || overlay->opacity < 1)
        blend_premultiplied();
    if (overlay->frame)
        draw_quad(&overlay->quad, 1, 0, 1);
    else
        draw_quad(&overlay->quad,
                  texture_coordinate(textures, (float)picture->width_px, picture->width_px),
                  texture_coordinate(textures, (float)overlay->first_row, picture->height_px),
                  texture_coordinate(textures, (float)end_row, picture->height_px));
    glDisable(GL_BLEND);
    return draw_check_gl(picture, failure);
}
