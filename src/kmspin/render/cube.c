#include "render/cube.h"

#include "render/clip.h"
#include "render/own_light.h"

static const struct program *use_program(struct programs *programs, const struct cube_layer *cube,
                                         const struct face_draw *face, unsigned options,
                                         struct error *err) {
    options |= face->frame ? OPTION_CLIP : 0;
    if (cube->lighting)
        return own_light_use(programs, cube->lighting, options, err);
    const struct look *look = &cube->look;
    bool phong = look->shading == SHADING_PHONG;
    options |= (phong ? OPTION_PHONG : 0) | (face->picture ? OPTION_TEXTURED : 0) |
               (look->has_soft_highlight ? OPTION_SOFT : 0);
    return programs_use(programs, phong ? PROGRAM_PHONG : PROGRAM_BLINN, options, err);
}

static bool use_picture(struct textures *textures, const struct cube_layer *cube,
                        const struct face_draw *face, struct draw_failure *failure) {
    if (!textures_load(textures, face->picture, cube->picture_px, SIZE_MAX) &&
        !draw_check_gl(face->picture, failure)) {
        textures_forget(textures, face->picture->id);
        return false;
    }
    bool has_mipmaps = face->picture->level_count > 1 && !face->is_sharp;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    return true;
}

static void set_color(GLint uniform, struct rgb color, float times) {
    glUniform3f(uniform, color.r * times, color.g * times, color.b * times);
}

static void set_light(const GLint *at, const struct look *look, const struct face_draw *face) {
    struct rgb light = look->light_color, color = look->color;
    struct rgb tint = {light.r * color.r, light.g * color.g, light.b * color.b};
    if (look->shading == SHADING_PHONG) {
        float diffuse = MAX_OF(face->diffuse, 1 / 1024.0F); /* a quarter of an 8-bit step */
        set_color(at[UNIFORM_TINT], tint, diffuse);
        glUniform1f(at[UNIFORM_AMBIENT], face->ambient / diffuse);
        glUniform1f(at[UNIFORM_SPECULAR], face->specular / diffuse);
        glUniform1f(at[UNIFORM_SHININESS], (float)look->shininess);
    } else {
        set_color(at[UNIFORM_AMBIENT], tint, face->ambient);
        set_color(at[UNIFORM_DIFFUSE], tint, face->diffuse);
        set_color(at[UNIFORM_SPECULAR], light, face->specular);
        glUniform1f(at[UNIFORM_EXPONENT], (float)look->shininess / -2);
    }
}

static bool use_face(struct programs *programs, struct textures *textures,
                     const struct cube_layer *cube, const struct face_draw *face, unsigned options,
                     struct draw_failure *failure) {
    if (face->picture && !face->frame && !use_picture(textures, cube, face, failure))
        return false;
    const struct program *program = use_program(programs, cube, face, options, &failure->error);
    if (!program)
        return draw_blame_shader(cube->lighting ? cube->lighting : face->picture, failure);

    const GLint *at = program->uniforms;
    if (cube->lighting) {
        glUniformMatrix4fv(at[UNIFORM_TO_CLIP], 1, GL_FALSE, face->placement.to_clip);
        own_light_set(program, textures, cube, face);
    } else {
        program_place(program, &face->placement);
        set_light(at, &cube->look, face);
    }
    glUniform2fv(at[UNIFORM_HALF_SIZE], 1, face->half_size);
    const struct picture *picture = face->picture;
    if (face->frame || !picture)
        glUniform2f(at[UNIFORM_PICTURE_SHARE], 1, 1);
    else
        glUniform2f(at[UNIFORM_PICTURE_SHARE],
                    texture_coordinate(textures, (float)picture->width_px, picture->width_px),
                    texture_coordinate(textures, (float)picture->height_px, picture->height_px));
    return !face->frame || clip_use(program, textures, picture, face->frame, failure);
}

static bool draw_edges(struct programs *programs, struct textures *textures,
                       const struct cube_layer *cube, struct draw_failure *failure) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    program_enable_attributes(1 << ATTRIBUTE_CORNER | 1 << ATTRIBUTE_EDGE);
    bool ok = true;
    for (int i = 0; ok && i < cube->face_count; i++) {
        const struct edge_strip *edges = &cube->faces[i].edges;
        const struct edge_vertex *first = edges->vertices;
        glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, sizeof *first,
                              first->corner);
        glVertexAttribPointer(ATTRIBUTE_EDGE, 3, GL_FLOAT, GL_FALSE, sizeof *first, first->shift);
        if ((ok = use_face(programs, textures, cube, &cube->faces[i], OPTION_EDGE, failure)))
            glDrawArrays(GL_TRIANGLES, 0, edges->count);
    }
    glDisable(GL_BLEND);
    return ok;
}

bool cube_draw(struct programs *programs, struct textures *textures, const struct cube_layer *cube,
               struct draw_failure *failure) {
    static const float whole[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    /* A picture is still worth showing with jagged edges, if the driver refuses the edge shader. */
    bool wants_edges = cube->face_count > 0 && cube->faces[0].edges.count > 0,
         has_edges = wants_edges;
    for (int i = 0; has_edges && i < cube->face_count; i++)
        has_edges = use_program(programs, cube, &cube->faces[i], OPTION_EDGE, &failure->error);

    program_enable_attributes(1 << ATTRIBUTE_CORNER);
    for (int i = 0; i < cube->face_count; i++) {
        const struct face_draw *face = &cube->faces[i];
        if (!use_face(programs, textures, cube, face, 0, failure))
            return false;
        glVertexAttribPointer(ATTRIBUTE_CORNER, 2, GL_FLOAT, GL_FALSE, 0,
                              has_edges ? face->opaque : whole);
        program_fade(cube->transparency);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
        for (int pass = 0; pass < cube->extra_passes; pass++) {
            program_fade(0.5F); /* a GPU would leave out what an opaque pass covers */
            glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
        }
        glDisable(GL_BLEND);
    }
    if (wants_edges && !has_edges)
        return draw_blame_shader(cube->lighting, failure);
    return (!has_edges || draw_edges(programs, textures, cube, failure)) &&
           draw_check_gl(cube->lighting, failure);
}
