#include "render/own_light.h"

#include <string.h>

#include "render/shader_time.h"

static const struct {
    const char *names, *type_name;
    GLenum type;
} inputs[] = {{"u_light_position u_eye_position u_light_color u_color", "vec3", GL_FLOAT_VEC3},
              {"u_ambient u_diffuse u_specular u_shininess u_time", "float", GL_FLOAT},
              {"u_picture", "sampler2D", GL_SAMPLER_2D}};

/* GL would refuse to set a uniform of another type, and would not say which. A uniform of
 * another name would silently stay 0. */
static bool check_uniforms(GLuint program, const char *text, struct error *err) {
    GLint count = 0, size;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint index = 0; index < (GLuint)count; index++) {
        char name[32];
        GLenum type;
        glGetActiveUniform(program, index, sizeof name, NULL, &size, &type, name);
        name[strcspn(name, "[.")] = '\0';
        int i = 0;
        while (i < COUNT_OF(inputs) && !text_has_word(inputs[i].names, name))
            i++;
        if (i < COUNT_OF(inputs) && type != inputs[i].type)
            return error_set(err, "`%s' has another type; declare it as uniform %s", name,
                             inputs[i].type_name);
        if (i == COUNT_OF(inputs) && strstr(text, name))
            return error_set(
                err, "nothing sets the uniform `%s'; make it a const, or use one of %s %s %s", name,
                inputs[0].names, inputs[1].names, inputs[2].names);
    }
    return true;
}

const struct program *own_light_use(struct programs *programs, const struct picture *shader,
                                    unsigned options, struct error *err) {
    const struct program *program =
        programs_use_owners(programs, PROGRAM_OWN_LIGHT, options, shader, err);
    return program && check_uniforms(program->name, shader->shader, err) ? program : NULL;
}

void own_light_set(const struct program *program, struct textures *textures,
                   const struct cube_layer *cube, const struct face_draw *face) {
    static struct picture white = {0, 1, 1, 1, .levels = (const uint8_t *)"\xff\xff\xff\xff"};
    white.id = white.id ? white.id : picture_new_id();
    if (!face->picture)
        textures_load(textures, &white, 1, SIZE_MAX);
    const GLint *at = program->uniforms;
    const struct look *look = &cube->look;
    const struct point *light = &look->light_position;
    glUniformMatrix4fv(at[UNIFORM_TO_WORLD], 1, GL_FALSE, face->to_world);
    glUniform3f(at[UNIFORM_LIGHT_POSITION], (float)light->x, (float)light->y, (float)light->z);
    glUniform3fv(at[UNIFORM_EYE_POSITION], 1, cube->eye);
    glUniform3f(at[UNIFORM_LIGHT_COLOR], look->light_color.r, look->light_color.g,
                look->light_color.b);
    glUniform3f(at[UNIFORM_COLOR], look->color.r, look->color.g, look->color.b);
    glUniform1f(at[UNIFORM_AMBIENT], (float)look->ambient);
    glUniform1f(at[UNIFORM_DIFFUSE], (float)look->diffuse);
    glUniform1f(at[UNIFORM_SPECULAR], (float)look->specular);
    glUniform1f(at[UNIFORM_SHININESS], (float)look->shininess);
    glUniform1f(at[UNIFORM_TIME], shader_time_at(cube->time_ns).seconds);
}
