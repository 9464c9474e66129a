#version 100
// The picture's alpha is premultiplied. The texture coordinate goes to texture2D() unmodified, which
// keeps it at full precision even on a Mali-400.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D u_picture;
uniform float u_opacity;

varying vec2 v_texel;

void main() {
    gl_FragColor = texture2D(u_picture, v_texel) * u_opacity;
}
