#version 100
// Surrounds a shader that has Shadertoy's mainImage(). The owner's text takes the place of the line
// that has only an at sign. It is also compiled as GLSL ES 3.00.

#if __VERSION__ < 300 && defined(GL_OES_standard_derivatives)
#extension GL_OES_standard_derivatives : enable
#endif

// Such shaders are written on desktop GPUs, which ignore precision.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp int;
#define mediump highp
#define lowp highp
#else
precision mediump float;
#define highp mediump
#endif

uniform vec3 iResolution;
uniform float iTime;
uniform int iFrame;
uniform vec4 iDate;
const float iTimeDelta = 1.0 / 60.0, iFrameRate = 60.0;
const vec4 iMouse = vec4(0.0);
#define iGlobalTime iTime
#define HW_PERFORMANCE 0

#if __VERSION__ >= 300
out vec4 kmspin_result;
#else
#define kmspin_result gl_FragData[0]
#endif

// A picture is stored top row first, and Shadertoy counts from the bottom.
vec4 kmspin_place, kmspin_color;
void kmspin_start() {
    kmspin_place = vec4(gl_FragCoord.x, iResolution.y - gl_FragCoord.y, gl_FragCoord.zw);
    kmspin_color = vec4(0.0);
}
void kmspin_finish() {
    kmspin_result = vec4(kmspin_color.rgb, 1.0);
}
#define gl_FragCoord kmspin_place
#define dFdy(value) (-dFdy(value))

// WebGL sets every variable to zero, and many shaders add to their colour without setting it.
#define out inout

// A shader that has been ported to another player has a main() of its own.
#define main kmspin_unused_main
#define gl_FragColor kmspin_color

@

#undef main
void main() {
    kmspin_start();
    mainImage(kmspin_color, vec2(kmspin_place));
    kmspin_finish();
}
