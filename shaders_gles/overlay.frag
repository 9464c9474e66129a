#version 100
// The picture's alpha is premultiplied. The texture coordinate goes to texture2D() unmodified, which
// keeps it at full precision even on a Mali-400.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

#ifdef CLIP
vec3 clip_color(vec2 texel); // in clip.glsl
#else
uniform sampler2D u_picture;
#endif
uniform float u_opacity;

varying vec2 v_texel;

void main() {
#ifdef CLIP
    gl_FragColor = vec4(clip_color(v_texel), 1.0) * u_opacity;
#else
    gl_FragColor = texture2D(u_picture, v_texel) * u_opacity;
#endif
}
