#version 100
// A model, lit in its own space. The positions of the light and the eye are homogeneous. Their
// scale, in w, keeps the vectors to them no longer than 1, so that the squares fit a 16-bit float.

uniform mat4 u_to_clip;
uniform vec4 u_light;
uniform vec4 u_eye;
uniform vec4 u_base_color;

// Unnormalised integers, because GLES 2 and GLES 3 normalise signed attributes differently.
attribute vec3 a_corner;
attribute vec3 a_normal;
attribute vec4 a_color;
attribute vec4 a_texel; // two sets of texture coordinates

varying vec3 v_normal;
varying vec3 v_to_light;
varying vec3 v_to_eye;
varying vec4 v_color;
varying vec2 v_texel;

#ifdef POSED
// For a part that moves as a whole.
uniform mat4 u_pose;
uniform mat3 u_turn;
#endif

#ifdef APART
uniform vec4 u_mappings[12]; // as in pbr.vert
varying vec2 v_surface_texel, v_glow_texel, v_layers_texel;

vec2 mapped(vec4 across, vec4 down) {
    vec3 texel = vec3(mix(a_texel.xy, a_texel.zw, across.w), 1.0);
    return vec2(dot(across.xyz, texel), dot(down.xyz, texel));
}
#endif

void main() {
    vec3 position = a_corner / 32767.0;
    v_normal = a_normal / 127.0;
#ifdef POSED
    position = (u_pose * vec4(position, 1.0)).xyz;
    v_normal = u_turn * v_normal;
#endif
    v_to_light = u_light.xyz - position * u_light.w;
    v_to_eye = u_eye.xyz - position * u_eye.w;
    v_color = a_color * u_base_color;
    v_texel = a_texel.xy;
#ifdef APART
    v_surface_texel = mapped(u_mappings[0], u_mappings[1]);
    v_glow_texel = mapped(u_mappings[6], u_mappings[7]);
    v_layers_texel = mapped(u_mappings[8], u_mappings[9]);
#endif

    // Some exporters make a sheet two-sided by laying two faces back to back. The face that looks
    // away is pushed back slightly, to prevent z-fighting.
    gl_Position = u_to_clip * vec4(position, 1.0);
    if (dot(v_normal, v_to_eye) < 0.0)
        gl_Position.z += 0.0001 * gl_Position.w;
}
