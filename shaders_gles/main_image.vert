#version 100
// Covers the target of a shader that is a moving picture. It is also compiled as GLSL ES 3.00.

#if __VERSION__ >= 300
in vec2 a_corner;
#else
attribute vec2 a_corner;
#endif

void main() {
    gl_Position = vec4(a_corner, 0.0, 1.0);
}
