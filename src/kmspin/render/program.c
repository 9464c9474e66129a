#include "render/program.h"

#include <stdlib.h>
#include <string.h>

#include "flat/picture.h"
#include "render/compile.h"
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
    [PROGRAM_OWN_LIGHT] = {"", shader_own_light_vert, shader_own_light_glsl},
    [PROGRAM_MAIN_IMAGE] = {"", shader_main_image_vert, shader_main_image_glsl},
};

static const char *const option_names[] = {
    "TEXTURED",   "EDGE",          "PHONG", "UNLIT",    "MASKED",     "BLENDED",   "SOFT",
    "MIXED",      "POSED",         "LEAN",  "COLORED",  "APART",      "TWO_SIDED", "SURFACE_MAP",
    "NORMAL_MAP", "OCCLUSION_MAP", "GLOW",  "GLOW_MAP", "LAYERS_MAP", "TINT_MAP",  "SPECULAR",
    "SHEEN",      "COAT",          "GLASS", "SUN",      "CLIP"};

static const char *const attribute_names[ATTRIBUTE_COUNT + 1] = {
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
    [UNIFORM_TO_WORLD] = "u_to_world",
    [UNIFORM_LIGHT_POSITION] = "u_light_position",
    [UNIFORM_EYE_POSITION] = "u_eye_position",
    [UNIFORM_LIGHT_COLOR] = "u_light_color",
    [UNIFORM_TIME] = "u_time",
    [UNIFORM_I_RESOLUTION] = "iResolution",
    [UNIFORM_I_TIME] = "iTime",
    [UNIFORM_I_FRAME] = "iFrame",
    [UNIFORM_I_DATE] = "iDate",
    [UNIFORM_ENVIRONMENT] = "u_environment",
    [UNIFORM_PICTURE] = "u_picture",
    [UNIFORM_SURFACE_MAP] = "u_surface_map",
    [UNIFORM_NORMAL_MAP] = "u_normal_map",
    [UNIFORM_OCCLUSION_MAP] = "u_occlusion_map",
    [UNIFORM_GLOW_MAP] = "u_glow_map",
    [UNIFORM_LAYERS_MAP] = "u_layers_map",
    [UNIFORM_TINT_MAP] = "u_tint_map",
};

static bool has_glsl_3(void) {
    const char *version = (const char *)glGetString(GL_SHADING_LANGUAGE_VERSION);
    return version && strtol(version + strcspn(version, "0123456789"), NULL, 10) >= 3;
}

/* An older shader may use a name that 3.00 has since taken, so 1.00 is tried too. */
static GLuint compile_main_image(struct program_text text, struct error *err) {
    if (!has_glsl_3()) {
        GLuint name = compile_program(&text, attribute_names, err);
        if (!name)
            text_append(err->text, sizeof err->text, " (this GPU has only GLSL ES 1.00)");
        return name;
    }
    struct program_text newer = text;
    newer.version = "#version 300 es";
    GLuint name = compile_program(&newer, attribute_names, err);
    return name ? name : compile_program(&text, attribute_names, &(struct error){0});
}

static bool build(struct program *program, const struct picture *owners, struct error *err) {
    char defines[1024] = "";
    for (int i = 0; i < COUNT_OF(option_names); i++)
        if (program->options & 1U << i)
            text_append(defines, sizeof defines, "#define %s\n", option_names[i]);
    struct program_text text = {sources[program->kind].vertex,
                                sources[program->kind].fragment,
                                NULL,
                                defines,
                                owners ? owners->shader : NULL,
                                program->options & OPTION_CLIP ? shader_clip_glsl : ""};
    program->name = program->kind == PROGRAM_MAIN_IMAGE
                        ? compile_main_image(text, err)
                        : compile_program(&text, attribute_names, err);
    for (int i = 0; program->name && i < UNIFORM_COUNT; i++)
        program->uniforms[i] = glGetUniformLocation(program->name, uniform_names[i]);
    if (!program->name && !owners)
        error_prefix(err, "the GL driver refuses the %s shader", sources[program->kind].name);
    return program->name;
}

static struct program *find_or_add(struct programs *programs, struct program wanted) {
    struct program **link = &programs->first;
    while (*link && ((*link)->kind != wanted.kind || (*link)->options != wanted.options ||
                     (*link)->picture_id != wanted.picture_id))
        link = &(*link)->next;
    if (!*link)
        *link = memcpy(alloc_zeroed(1, sizeof wanted), &wanted, sizeof wanted);
    return *link;
}

const struct program *programs_use_owners(struct programs *programs, enum program_kind kind,
                                          unsigned options, const struct picture *shader,
                                          struct error *err) {
    struct program *program = find_or_add(
        programs, (struct program){kind, options, .picture_id = shader ? shader->id : 0});
    if (!program->name && !program->refusal && !build(program, shader, err))
        program->refusal = memcpy(alloc_zeroed(1, sizeof *err), err, sizeof *err);
    if (program->refusal) {
        *err = *program->refusal;
        return NULL;
    }
    glUseProgram(program->name);
    return program;
}

const struct program *programs_use(struct programs *programs, enum program_kind kind,
                                   unsigned options, struct error *err) {
    return programs_use_owners(programs, kind, options, NULL, err);
}

int programs_count(const struct programs *programs) {
    int count = 0;
    for (const struct program *program = programs->first; program; program = program->next)
        count++;
    return count;
}

void programs_forget(struct programs *programs, uint64_t picture_id) {
    for (struct program *program = programs->first; program; program = program->next)
        program->is_forgotten |= program->picture_id == picture_id;
}

void programs_sweep(struct programs *programs) {
    for (struct program **link = &programs->first, *program; (program = *link);) {
        if (!program->is_forgotten) {
            link = &program->next;
            continue;
        }
        *link = program->next;
        glDeleteProgram(program->name);
        free(program->refusal);
        free(program);
    }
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
