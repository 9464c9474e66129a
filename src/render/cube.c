#include "render/cube.h"

static bool use_face(struct programs *programs, struct textures *textures,
                     const struct draw_list *list, const struct face_draw *face, unsigned options,
                     struct error *err) {
    const struct look *look = &list->look;
    bool phong = look->shading == SHADING_PHONG;
    if (face->picture) {
        options |= OPTION_TEXTURED;
        textures_load(textures, face->picture, list->picture_px, SIZE_MAX);
    }
    const struct program *program =
        programs_use(programs, phong ? PROGRAM_PHONG : PROGRAM_BLINN, options, err);
    if (!program)
        return false;

    const GLint *at = program->uniforms;
    struct rgb light = look->light_color, color = look->color;
    float specular = face->is_lit ? (float)look->specular : 0;
    glUniformMatrix4fv(at[UNIFORM_FACE_TO_CLIP], 1, GL_FALSE, face->to_clip);
    glUniform4fv(at[UNIFORM_LIGHT], 1, face->light);
    glUniform4fv(at[UNIFORM_EYE], 1, face->eye);
    glUniform3f(at[UNIFORM_TINT], light.r * color.r, light.g * color.g, light.b * color.b);
    glUniform1f(at[UNIFORM_AMBIENT], (float)look->ambient);
    glUniform1f(at[UNIFORM_SHININESS], (float)look->shininess);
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
                       const struct draw_list *list, struct error *err) {
    for (int i = 0; i < list->face_count; i++) {
        if (!use_face(programs, textures, list, &list->faces[i], OPTION_EDGE, err))
            return false;
        draw_strip(&list->faces[i].outward);
    }
    const struct program *outline = programs_use(programs, PROGRAM_OUTLINE, OPTION_EDGE, err);
    if (!outline)
        return false;
    struct rgb background = list->look.background;
    glUniform3f(outline->uniforms[UNIFORM_TINT], background.r, background.g, background.b);
    for (int i = 0; i < list->face_count; i++) {
        glUniformMatrix4fv(outline->uniforms[UNIFORM_FACE_TO_CLIP], 1, GL_FALSE,
                           list->faces[i].to_clip);
        draw_strip(&list->faces[i].inward);
    }
    return true;
}

bool cube_draw(struct programs *programs, struct textures *textures, const struct draw_list *list,
               struct error *err) {
    static const float square[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    glEnableVertexAttribArray(ATTRIBUTE_CORNER);
    glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0, square);
    for (int i = 0; i < list->face_count; i++) {
        if (!use_face(programs, textures, list, &list->faces[i], 0, err))
            return false;
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    if (list->face_count == 0 || list->faces[0].outward.count == 0)
        return true;

    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnableVertexAttribArray(ATTRIBUTE_EDGE);
    bool ok = draw_edges(programs, textures, list, err);
    glDisableVertexAttribArray(ATTRIBUTE_EDGE);
    glDisable(GL_BLEND);
    return ok;
}
