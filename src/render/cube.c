#include "render/cube.h"

static bool use_face(struct programs *programs, struct textures *textures,
                     const struct object_draw *cube, const struct face_draw *face, unsigned options,
                     struct draw_failure *failure) {
    const struct look *look = &cube->look;
    bool phong = look->shading == SHADING_PHONG;
    options |= phong ? OPTION_PHONG : 0;
    if (face->picture) {
        options |= OPTION_TEXTURED;
        if (!textures_load(textures, face->picture, cube->picture_px, SIZE_MAX) &&
            !draw_check_gl(face->picture, failure)) {
            textures_forget(textures, face->picture->id);
            return false;
        }
    }
    const struct program *program =
        programs_use(programs, phong ? PROGRAM_PHONG : PROGRAM_BLINN, options, &failure->error);
    if (!program) /* a picture is still worth showing with jagged edges */
        return draw_blame_shader(options & OPTION_EDGE ? NULL : face->picture, failure);

    const GLint *at = program->uniforms;
    struct rgb light = look->light_color, color = look->color;
    float specular = face->is_lit ? (float)look->specular : 0;
    program_place(program, &face->placement);
    glUniform3f(at[UNIFORM_TINT], light.r * color.r, light.g * color.g, light.b * color.b);
    glUniform1f(at[UNIFORM_AMBIENT], (float)look->ambient);
    glUniform1f(at[UNIFORM_SHININESS], (float)look->shininess);
    glUniform1f(at[UNIFORM_EXPONENT], (float)look->shininess / -2);
    if (phong)
        glUniform1f(at[UNIFORM_SPECULAR], specular);
    else
        glUniform3f(at[UNIFORM_SPECULAR], light.r * specular, light.g * specular,
                    light.b * specular);
    return true;
}

static void draw_strip(const struct edge_strip *strip) {
    const struct edge_vertex *first = strip->vertices;
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, sizeof *first, first->corner);
    glVertexAttribPointer(ATTRIBUTE_EDGE, 3, GL_FLOAT, GL_FALSE, sizeof *first, first->shift);
    glDrawArrays(GL_TRIANGLES, 0, strip->count);
}

static bool draw_edges(struct programs *programs, struct textures *textures,
                       const struct object_draw *cube, struct rgb background,
                       struct draw_failure *failure) {
    for (int i = 0; i < cube->face_count; i++) {
        if (!use_face(programs, textures, cube, &cube->faces[i], OPTION_EDGE, failure))
            return false;
        draw_strip(&cube->faces[i].outward);
    }
    const struct program *outline =
        programs_use(programs, PROGRAM_OUTLINE, OPTION_EDGE, &failure->error);
    if (!outline)
        return draw_blame_shader(NULL, failure);
    glUniform3f(outline->uniforms[UNIFORM_TINT], background.r, background.g, background.b);
    for (int i = 0; i < cube->face_count; i++) {
        program_place(outline, &cube->faces[i].placement);
        draw_strip(&cube->faces[i].inward);
    }
    return true;
}

bool cube_draw(struct programs *programs, struct textures *textures, const struct object_draw *cube,
               struct rgb background, struct draw_failure *failure) {
    static const float square[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    program_enable_attributes(1 << ATTRIBUTE_CORNER);
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0, square);
    for (int i = 0; i < cube->face_count; i++) {
        if (!use_face(programs, textures, cube, &cube->faces[i], 0, failure))
            return false;
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    if (cube->face_count == 0 || cube->faces[0].outward.count == 0)
        return true;

    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    program_enable_attributes(1 << ATTRIBUTE_CORNER | 1 << ATTRIBUTE_EDGE);
    bool ok = draw_edges(programs, textures, cube, background, failure);
    glDisable(GL_BLEND);
    return ok;
}
