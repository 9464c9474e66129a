#version 100
// One face of the cube, lit in the face's own space: the face is the square from -1 to 1 in the
// plane z = 0, and its normal is +Z everywhere. See docs/lighting.md.

uniform mat4 u_to_clip;

// A position in face space and, in w, the scale that it has been multiplied by. The scale keeps
// the vectors below no longer than 1, so that their squares fit a 16-bit float.
uniform vec4 u_light;
uniform vec4 u_eye;

attribute vec2 a_corner;

varying vec2 v_texel;
varying vec3 v_to_light;
varying vec3 v_to_eye;

#ifdef EDGE
// A sliver along an edge, under a pixel wide, that fades out to smooth it.
attribute vec3 a_edge; // xy: how far to move on screen; z: the opacity here
varying float v_opacity;
#endif

void main() {
    gl_Position = u_to_clip * vec4(a_corner, 0.0, 1.0);
#ifdef EDGE
    gl_Position.xy += a_edge.xy * gl_Position.w;
    v_opacity = a_edge.z;
#endif

    v_texel = a_corner * vec2(0.5, -0.5) + 0.5; // pictures are stored top row first

    // Both are linear across a flat face, so interpolating them is exact.
    v_to_light = u_light.xyz - vec3(a_corner * u_light.w, 0.0);
    v_to_eye = u_eye.xyz - vec3(a_corner * u_eye.w, 0.0);
}
