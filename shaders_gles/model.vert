#version 100
// A model, lit in its own space. The light and the eye come multiplied by a scale, which is in w.
// It keeps the vectors to them no longer than 1, so that their squares fit a 16-bit float.

uniform mat4 u_to_clip;
uniform vec4 u_light;
uniform vec4 u_eye;
uniform vec4 u_base_color;

// Whole numbers, because GLES 2 and GLES 3 normalise signed ones differently.
attribute vec3 a_corner;
attribute vec3 a_normal;
attribute vec4 a_color;
attribute vec2 a_texel;

varying vec3 v_normal;
varying vec3 v_to_light;
varying vec3 v_to_eye;
varying vec4 v_color;
varying vec2 v_texel;

void main() {
    vec3 position = a_corner / 32767.0;
    v_normal = a_normal / 127.0;
    v_to_light = u_light.xyz - position * u_light.w;
    v_to_eye = u_eye.xyz - position * u_eye.w;
    v_color = a_color * u_base_color;
    v_texel = a_texel;

    // Some exporters make a sheet two-sided by laying two faces back to back. The one that looks
    // away is pushed back a hair, so that they do not flicker.
    gl_Position = u_to_clip * vec4(position, 1.0);
    if (dot(v_normal, v_to_eye) < 0.0)
        gl_Position.z += 0.0001 * gl_Position.w;
}
