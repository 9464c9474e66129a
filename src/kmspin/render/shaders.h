/* The files in shaders_gles/, embedded by the build. */
#pragma once

extern const char shader_cube_vert[], shader_phong_frag[], shader_blinn_frag[],
    shader_shadow_vert[], shader_shadow_frag[], shader_backdrop_frag[], shader_model_vert[],
    shader_model_frag[], shader_pbr_vert[], shader_pbr_frag[], shader_pbr_lean_frag[],
    shader_glass_frag[], shader_overlay_vert[], shader_overlay_frag[], shader_clip_glsl[],
    shader_main_image_vert[], shader_main_image_glsl[], shader_own_light_vert[],
    shader_own_light_glsl[];
