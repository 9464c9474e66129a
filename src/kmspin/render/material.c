#include "render/material.h"

#include <cglm/cglm.h>
#include <string.h>

#include "flat/environment.h"

/* The factors by which the full and the lean PBR shader scale linear light. */
#define FULL_UNIT 1.462F
#define LEAN_UNIT (1 / 2.25F)

#define ENVIRONMENT_UNIT MAP_COUNT /* the eighth texture unit; GLES 2 promises no more */

static bool has_map(const struct model_material *material, enum map_kind kind) {
    return material->maps[kind].texture >= 0;
}

static bool is_any(const float values[3]) {
    return values[0] + values[1] + values[2] > 0;
}

/* ---- Choosing the program ---- */

static enum program_kind kind_for(const struct material_use *use, enum material_pass pass) {
    const struct model_layer *layer = use->layer;
    if (pass == PASS_TINT)
        return PROGRAM_GLASS;
    if (use->material->is_unlit || layer->model->header.is_for_phong || !layer->environment)
        return PROGRAM_MODEL;
    return layer->is_lean ? PROGRAM_PBR_LEAN : PROGRAM_PBR;
}

static bool has_own_reflectance(const struct model_material *material) {
    bool is_usual = material->reflectance[3] == 1 && !has_map(material, MAP_TINT) &&
                    !has_map(material, MAP_LAYERS);
    for (int i = 0; i < 3; i++)
        is_usual &= fabsf(material->reflectance[i] - DIELECTRIC_REFLECTANCE) < 0.002F;
    return !is_usual;
}

/* Only the options that the shader reads are set, so that materials share programs where they can.
 */
static unsigned options_for(const struct material_use *use, enum program_kind kind) {
    const struct model_material *material = use->material;
    bool is_phong_or_blinn = kind == PROGRAM_MODEL,
         is_pbr = kind == PROGRAM_PBR || kind == PROGRAM_PBR_LEAN;
    const struct {
        enum program_option option;
        bool applies;
    } options[] = {
        {OPTION_TEXTURED, has_map(material, MAP_COLOR)},
        {OPTION_MASKED, material->alpha_mode == ALPHA_MASK},
        {OPTION_BLENDED, material->alpha_mode == ALPHA_BLEND},
        {OPTION_UNLIT, is_phong_or_blinn && material->is_unlit},
        {OPTION_PHONG,
         is_phong_or_blinn && !material->is_unlit && use->layer->look.shading == SHADING_PHONG},
        {OPTION_POSED, is_phong_or_blinn && use->joint},
        {OPTION_LEAN, kind == PROGRAM_PBR_LEAN},
        {OPTION_COLORED, !is_phong_or_blinn && material->has_vertex_colors},
        {OPTION_APART, material->maps_lie_apart},
        {OPTION_TWO_SIDED, is_pbr && material->shows_back},
        {OPTION_SURFACE_MAP, has_map(material, MAP_SURFACE)},
        {OPTION_NORMAL_MAP, is_pbr && has_map(material, MAP_NORMAL)},
        {OPTION_OCCLUSION_MAP, is_pbr && has_map(material, MAP_OCCLUSION)},
        {OPTION_GLOW, kind != PROGRAM_GLASS && is_any(material->glow)},
        {OPTION_GLOW_MAP, kind != PROGRAM_GLASS && has_map(material, MAP_GLOW)},
        {OPTION_LAYERS_MAP, has_map(material, MAP_LAYERS)},
        {OPTION_TINT_MAP, is_pbr && has_map(material, MAP_TINT)},
        {OPTION_SPECULAR, is_pbr && has_own_reflectance(material)},
        {OPTION_SHEEN, is_pbr && is_any(material->sheen)},
        {OPTION_COAT, is_pbr && material->coat > 0},
        {OPTION_GLASS, material->transmission > 0},
        {OPTION_SUN, is_pbr && is_any(use->layer->model->header.sun.color)},
    };
    unsigned all = 0;
    for (int i = 0; i < COUNT_OF(options); i++)
        all |= options[i].applies ? (unsigned)options[i].option : 0;
    return all;
}

/* ---- Textures ---- */

static void bind(const struct material_use *use, const struct picture *picture, int unit,
                 GLint sampler) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    textures_load(use->textures, picture, PICTURE_SIDE_MAX_PX, SIZE_MAX);
    glUniform1i(sampler, unit);
}

static void use_maps(const struct material_use *use, const GLint *at) {
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    float mappings[MAP_COUNT][2][4] = {0};
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        const struct model_map *map = &use->material->maps[kind];
        GLint sampler = at[UNIFORM_PICTURE + kind];
        if (map->texture < 0 || sampler < 0)
            continue;
        bind(use, &use->layer->model->textures[map->texture], kind, sampler);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[map->wrap[0]]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[map->wrap[1]]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                        map->is_pixelated ? GL_NEAREST : GL_LINEAR);
        for (int row = 0; row < 2; row++)
            memcpy(mappings[kind][row], map->matrix[row], sizeof map->matrix[row]);
        mappings[kind][0][3] = map->set;
    }
    glUniform4fv(at[UNIFORM_MAPPINGS], 2 * (MAP_COUNT - 1), mappings[1][0]);
    const struct environment *environment = use->layer->environment;
    if (at[UNIFORM_ENVIRONMENT] >= 0) {
        bind(use, use->layer->is_lean ? &environment->lean : &environment->full, ENVIRONMENT_UNIT,
             at[UNIFORM_ENVIRONMENT]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    }
    glActiveTexture(GL_TEXTURE0);
}

/* ---- Uniforms ---- */

static void to_matrix(const struct rows *rows, mat4 matrix) {
    glm_mat4_identity(matrix);
    memcpy(matrix, rows, sizeof *rows);
    glm_mat4_transpose(matrix);
}

static void place(const struct material_use *use, const struct program *program) {
    const GLint *at = program->uniforms;
    mat4 pose = GLM_MAT4_IDENTITY_INIT, turn = GLM_MAT4_IDENTITY_INIT, to_clip, to_environment,
         to_view;
    struct rows for_normals;
    bool mirrors = use->joint && rows_for_normals(use->joint, &for_normals);
    if (use->joint) {
        to_matrix(use->joint, pose);
        to_matrix(&for_normals, turn);
    }
    glFrontFace(mirrors ? GL_CW : GL_CCW);
    if (program->kind == PROGRAM_MODEL) {
        program_place(program, &use->layer->placement);
        glUniformMatrix4fv(at[UNIFORM_POSE], 1, GL_FALSE, pose[0]);
    } else {
        memcpy(to_clip, use->layer->placement.to_clip, sizeof to_clip);
        memcpy(to_view, use->layer->to_view, sizeof to_view);
        glm_mat4_mul(to_clip, pose, to_clip);
        glm_mat4_mul(to_view, turn, turn);
        glm_mat4_mul(to_view, pose, to_environment);
        glm_mat4_scale(to_environment, -1);
        vec3 to_sun;
        glm_mat4_mulv3(to_view, (float *)use->layer->model->header.sun.toward, 0, to_sun);
        glm_vec3_normalize(to_sun);
        glUniform3fv(at[UNIFORM_TO_SUN], 1, to_sun);
        glUniformMatrix4fv(at[UNIFORM_TO_CLIP], 1, GL_FALSE, to_clip[0]);
        glUniformMatrix4fv(at[UNIFORM_TO_ENVIRONMENT], 1, GL_FALSE, to_environment[0]);
    }
    mat3 turn_alone;
    glm_mat4_pick3(turn, turn_alone);
    glUniformMatrix3fv(at[UNIFORM_TURN], 1, GL_FALSE, turn_alone[0]);
}

static void set_phong_or_blinn(const struct material_use *use, const GLint *at) {
    const struct model_material *material = use->material;
    const struct look *look = &use->layer->look;
    /* Phong's angle is twice Blinn's, so it needs a quarter of the exponent for the same spot. */
    bool phong = look->shading == SHADING_PHONG;
    bool is_own = material->shininess > 0 && !look->is_highlight_given;
    float specular = is_own ? material->specular : (float)look->specular;
    float shininess = is_own ? material->shininess / (phong ? 4.0F : 1.0F) : (float)look->shininess;
    static const struct rgb white = {1, 1, 1};
    struct rgb light = material->is_unlit ? white : look->light_color, color = look->color;
    struct rgb shine = phong ? white : light;
    glUniform4fv(at[UNIFORM_BASE_COLOR], 1, material->color);
    glUniform3f(at[UNIFORM_TINT], light.r * color.r, light.g * color.g, light.b * color.b);
    glUniform3f(at[UNIFORM_SPECULAR], shine.r * specular, shine.g * specular, shine.b * specular);
    glUniform1f(at[UNIFORM_AMBIENT], (float)look->ambient);
    glUniform1f(at[UNIFORM_DIFFUSE], (float)look->diffuse);
    glUniform1f(at[UNIFORM_SHININESS], shininess);
    glUniform2f(at[UNIFORM_SURFACE], material->roughness, material->metal);
    const float *glow = material->glow;
    glUniform3f(at[UNIFORM_GLOW], srgb_from_linear(glow[0]), srgb_from_linear(glow[1]),
                srgb_from_linear(glow[2]));
}

/* Compresses a bright colour in the same way as the tone map in pbr.frag. */
static void compress_highlight(vec3 light) {
    float peak = glm_vec3_max(light), new_peak = 1 - 0.0576F / (peak - 0.52F);
    float kept = 1 / (0.15F * (peak - new_peak) + 1);
    glm_vec3_scale(light, kept * new_peak / peak, light);
    glm_vec3_adds(light, new_peak - kept * new_peak, light);
}

/* Whatever is the same for every pixel is worked out here, and not in the shaders. */
static void make_full(struct model_material *material) {
    material->roughness *= ENVIRONMENT_FULL_TILES - 2;
    material->coat_roughness *= ENVIRONMENT_FULL_TILES - 2;
    glm_vec3_scale(material->glow, FULL_UNIT, material->glow);
}

static void make_lean(struct model_material *material) {
    material->roughness *= ENVIRONMENT_COLUMNS - 1;
    material->coat_roughness *= ENVIRONMENT_COLUMNS - 1;
    material->metal *= ENVIRONMENT_LEAN_ROWS - 1;
    /* The lean shader compresses each channel separately, so a strong glow is tone-mapped here to
     * keep its hue. */
    if (glm_vec3_max(material->glow) > 1 && !has_map(material, MAP_GLOW))
        compress_highlight(material->glow);
    glm_vec3_scale(material->glow, LEAN_UNIT, material->glow);
    glm_vec3_scale(material->color, 2 * sqrtf(LEAN_UNIT), material->color);
    glm_vec3_divs(material->reflectance, DIELECTRIC_REFLECTANCE, material->reflectance);
}

static void set_pbr(const struct material_use *use, const struct program *program) {
    const GLint *at = program->uniforms;
    const struct look *look = &use->layer->look;
    struct model_material own = *use->material;
    const float tint[] = {look->color.r, look->color.g, look->color.b};
    vec3 sun;
    for (int i = 0; i < 3; i++) {
        own.color[i] *= sqrtf(linear_from_srgb(tint[i]));
        own.glow[i] *= linear_from_srgb(tint[i]) * (float)look->exposure;
        /* Scale the sun to the range of the environment's diffuse tile. */
        sun[i] = use->layer->model->header.sun.color[i] * (float)look->exposure / 4;
    }
    if (program->kind == PROGRAM_PBR_LEAN)
        make_lean(&own);
    else
        make_full(&own);
    glUniform4fv(at[UNIFORM_BASE_COLOR], 1, own.color);
    glUniform4fv(at[UNIFORM_COLOR], 1, own.color);
    glUniform2f(at[UNIFORM_SURFACE], own.roughness, own.metal);
    glUniform4fv(at[UNIFORM_REFLECTANCE], 1, own.reflectance);
    glUniform3fv(at[UNIFORM_GLOW], 1, own.glow);
    glUniform2f(at[UNIFORM_COAT], own.coat, own.coat_roughness);
    glUniform3fv(at[UNIFORM_SHEEN], 1, own.sheen);
    glUniform2fv(at[UNIFORM_SHEEN_CURVE], 1, own.sheen_curve);
    glUniform3fv(at[UNIFORM_ABSORPTION], 1, own.absorption);
    glUniform3fv(at[UNIFORM_SUN], 1, sun);
}

static void set_blending(const struct model_material *material, enum material_pass pass) {
    bool is_see_through = material_is_see_through(material);
    if (is_see_through)
        glEnable(GL_BLEND);
    else
        glDisable(GL_BLEND);
    glDepthMask(!is_see_through);
    if (pass == PASS_TINT)
        glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    else if (material->transmission > 0) /* adds light, less and less as it nears white */
        glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE);
    else
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

bool material_use(const struct material_use *use, enum material_pass pass, struct error *err) {
    enum program_kind kind = kind_for(use, pass);
    const struct program *program = programs_use(use->programs, kind, options_for(use, kind), err);
    if (!program)
        return false;
    use_maps(use, program->uniforms);
    place(use, program);
    if (kind == PROGRAM_MODEL)
        set_phong_or_blinn(use, program->uniforms);
    else
        set_pbr(use, program);
    glUniform1f(program->uniforms[UNIFORM_CUTOFF], use->material->alpha_cutoff);
    glUniform1f(program->uniforms[UNIFORM_TRANSMISSION], use->material->transmission);
    set_blending(use->material, pass);
    return true;
}
