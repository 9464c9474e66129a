#include "render/program.h"

#include <stdlib.h>
#include <string.h>

#include "render/shaders.h"

static const struct {
    const char *name, *vertex, *fragment;
} sources[PROGRAM_KIND_COUNT] = {
    [PROGRAM_PHONG] = {"phong", shader_cube_vert, shader_phong_frag},
    [PROGRAM_BLINN] = {"blinn", shader_cube_vert, shader_blinn_frag},
    [PROGRAM_SHADOW] = {"shadow", shader_shadow_vert, shader_shadow_frag},
    [PROGRAM_BACKDROP] = {"backdrop", shader_overlay_vert, shader_backdrop_frag},
    [PROGRAM_MODEL] = {"model", shader_model_vert, shader_model_frag},
    [PROGRAM_PBR] = {"pbr", shader_pbr_vert, shader_pbr_frag},
    [PROGRAM_PBR_LEAN] = {"lean pbr", shader_pbr_vert, shader_pbr_lean_frag},
    [PROGRAM_GLASS] = {"glass", shader_pbr_vert, shader_glass_frag},
    [PROGRAM_OVERLAY] = {"overlay", shader_overlay_vert, shader_overlay_frag},
};

static const char *const option_names[] = {
    "TEXTURED",   "EDGE",          "PHONG", "UNLIT",    "MASKED",     "BLENDED",   "SOFT",
    "MIXED",      "POSED",         "LEAN",  "COLORED",  "APART",      "TWO_SIDED", "SURFACE_MAP",
    "NORMAL_MAP", "OCCLUSION_MAP", "GLOW",  "GLOW_MAP", "LAYERS_MAP", "TINT_MAP",  "SPECULAR",
    "SHEEN",      "COAT",          "GLASS", "SUN",      "CLIP"};

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_CORNER] = "a_corner", [ATTRIBUTE_EDGE] = "a_edge",
    [ATTRIBUTE_TEXEL] = "a_texel",   [ATTRIBUTE_NORMAL] = "a_normal",
    [ATTRIBUTE_COLOR] = "a_color",   [ATTRIBUTE_TANGENT] = "a_tangent",
};

static const char *const uniform_names[UNIFORM_COUNT] = {
    [UNIFORM_TO_CLIP] = "u_to_clip",
    [UNIFORM_LIGHT] = "u_light",
    [UNIFORM_EYE] = "u_eye",
    [UNIFORM_TINT] = "u_tint",
    [UNIFORM_AMBIENT] = "u_ambient",
    [UNIFORM_SPECULAR] = "u_specular",
    [UNIFORM_SHININESS] = "u_shininess",
    [UNIFORM_EXPONENT] = "u_exponent",
    [UNIFORM_BASE_COLOR] = "u_base_color",
    [UNIFORM_CUTOFF] = "u_cutoff",
    [UNIFORM_DIFFUSE] = "u_diffuse",
    [UNIFORM_HALF_SIZE] = "u_half_size",
    [UNIFORM_PICTURE_SHARE] = "u_picture_share",
    [UNIFORM_CORE] = "u_core",
    [UNIFORM_STRENGTH] = "u_strength",
    [UNIFORM_OPACITY] = "u_opacity",
    [UNIFORM_OTHER_PICTURE] = "u_other_picture",
    [UNIFORM_TO_ENVIRONMENT] = "u_to_environment",
    [UNIFORM_POSE] = "u_pose",
    [UNIFORM_TURN] = "u_turn",
    [UNIFORM_COLOR] = "u_color",
    [UNIFORM_SURFACE] = "u_surface",
    [UNIFORM_REFLECTANCE] = "u_reflectance",
    [UNIFORM_GLOW] = "u_glow",
    [UNIFORM_COAT] = "u_coat",
    [UNIFORM_SHEEN] = "u_sheen",
    [UNIFORM_SHEEN_CURVE] = "u_sheen_curve",
    [UNIFORM_TRANSMISSION] = "u_transmission",
    [UNIFORM_ABSORPTION] = "u_absorption",
    [UNIFORM_TO_SUN] = "u_to_sun",
    [UNIFORM_SUN] = "u_sun",
    [UNIFORM_MAPPINGS] = "u_mappings",
    [UNIFORM_TO_FRAME] = "u_to_frame",
    [UNIFORM_YUV_TO_RGB] = "u_yuv_to_rgb",
    [UNIFORM_YUV_OF_BLACK] = "u_yuv_of_black",
    [UNIFORM_BLUE_CHROMA] = "u_blue_chroma",
    [UNIFORM_RED_CHROMA] = "u_red_chroma",
    [UNIFORM_ENVIRONMENT] = "u_environment",
    [UNIFORM_PICTURE] = "u_picture",
    [UNIFORM_SURFACE_MAP] = "u_surface_map",
    [UNIFORM_NORMAL_MAP] = "u_normal_map",
    [UNIFORM_OCCLUSION_MAP] = "u_occlusion_map",
    [UNIFORM_GLOW_MAP] = "u_glow_map",
    [UNIFORM_LAYERS_MAP] = "u_layers_map",
    [UNIFORM_TINT_MAP] = "u_tint_map",
};

static bool attach(GLuint program, GLenum stage, const char *source, unsigned options,
                   struct error *err) {
    /* #version must stay the first line, so the options go after it. */
    const char *body = strchr(source, '\n') + 1;
    char head[1024];
    text_format(head, sizeof head, "%.*s", (int)(body - source), source);
    for (int i = 0; i < COUNT_OF(option_names); i++)
        if (options & 1U << i)
            text_append(head, sizeof head, "#define %s\n", option_names[i]);

    GLuint shader = glCreateShader(stage);
    bool has_clip = stage == GL_FRAGMENT_SHADER && options & OPTION_CLIP;
    glShaderSource(shader, 2 + has_clip, (const char *[]){head, body, shader_clip_glsl}, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[512] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        error_set(err, "%s", log);
    }
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, struct error *err) {
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++)
        glBindAttribLocation(program, i, attribute_names[i]);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return error_set(err, "%s", log);
}

static struct program *find_or_add(struct programs *programs, enum program_kind kind,
                                   unsigned options) {
    struct program **link = &programs->first;
    while (*link && ((*link)->kind != kind || (*link)->options != options))
        link = &(*link)->next;
    if (!*link) {
        *link = alloc_zeroed(1, sizeof **link);
        **link = (struct program){.kind = kind, .options = options};
    }
    return *link;
}

const struct program *programs_use(struct programs *programs, enum program_kind kind,
                                   unsigned options, struct error *err) {
    struct program *program = find_or_add(programs, kind, options);
    if (program->refusal) {
        *err = *program->refusal;
        return NULL;
    }
    if (!program->name) {
        GLuint name = glCreateProgram();
        if (!attach(name, GL_VERTEX_SHADER, sources[kind].vertex, options, err) ||
            !attach(name, GL_FRAGMENT_SHADER, sources[kind].fragment, options, err) ||
            !link_program(name, err)) {
            glDeleteProgram(name);
            error_prefix(err, "the GL driver refuses the %s shader", sources[kind].name);
            program->refusal = memcpy(alloc_zeroed(1, sizeof *err), err, sizeof *err);
            return NULL;
        }
        program->name = name;
        for (int i = 0; i < UNIFORM_COUNT; i++)
            program->uniforms[i] = glGetUniformLocation(name, uniform_names[i]);
    }
    glUseProgram(program->name);
    return program;
}

void programs_abandon(struct programs *programs) {
    for (struct program *program; (program = programs->first);) {
        programs->first = program->next;
        free(program->refusal);
        free(program);
    }
}

void program_place(const struct program *program, const struct placement *placement) {
    glUniformMatrix4fv(program->uniforms[UNIFORM_TO_CLIP], 1, GL_FALSE, placement->to_clip);
    glUniform4fv(program->uniforms[UNIFORM_LIGHT], 1, placement->light);
    glUniform4fv(program->uniforms[UNIFORM_EYE], 1, placement->eye);
}

void program_fade(float transparency) {
    if (transparency <= 0)
        return;
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, transparency);
    glBlendFunc(GL_ONE_MINUS_CONSTANT_ALPHA, GL_CONSTANT_ALPHA);
}

void program_enable_attributes(unsigned mask) {
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++)
        if (mask >> i & 1)
            glEnableVertexAttribArray(i);
        else
            glDisableVertexAttribArray(i);
}
