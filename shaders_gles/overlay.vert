#version 100
// A flat picture, such as a caption, placed so that each of its pixels covers one screen pixel.

attribute vec2 a_corner; // in clip space
attribute vec2 a_texel;

varying vec2 v_texel;

void main() {
    gl_Position = vec4(a_corner, 0.0, 1.0);
    v_texel = a_texel;
}
