#version 100
// Surrounds the shader that material.shader names. The owner's text takes the place of the line
// that has only an at sign.

#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#endif

#ifdef GL_FRAGMENT_PRECISION_HIGH
#define KMSPIN_PRECISION highp
#else
#define KMSPIN_PRECISION mediump
#define highp mediump
#endif
precision KMSPIN_PRECISION float;

#ifdef CLIP
vec4 kmspin_clip(vec2 at);
#define texture2D(picture, at) kmspin_clip(at)
#endif

// The owner's text may use these names.
#ifdef EDGE
#undef EDGE
#define KMSPIN_EDGE
#endif
#ifdef CLIP
#undef CLIP
#define KMSPIN_CLIP
#endif
#define main kmspin_owners_main

@

#undef main
precision KMSPIN_PRECISION float;

#ifdef KMSPIN_CLIP
#undef texture2D
uniform mat3 u_to_frame; // a clip's frames may be stored on their side
vec3 clip_color(vec2 texel); // in clip.glsl
vec4 kmspin_clip(vec2 at) {
    return vec4(clip_color((u_to_frame * vec3(at, 1.0)).xy), 1.0);
}
#endif

#ifdef KMSPIN_EDGE
varying float kmspin_opacity;
#else
const float kmspin_opacity = 1.0;
#endif

void main() {
    kmspin_owners_main();
    gl_FragColor[3] = kmspin_opacity;
}
