#version 100
// Draws the backdrop picture over the background colour. While one item's backdrop fades into the
// next item's, both are mixed here, so that the screen is still filled only once.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D u_picture;
uniform vec2 u_strength; // of each picture
uniform vec3 u_tint;     // the background

#ifdef MIXED
uniform sampler2D u_other_picture;
#endif

varying vec2 v_texel;

void main() {
    vec4 color = texture2D(u_picture, v_texel) * u_strength.x;
#ifdef MIXED
    color += texture2D(u_other_picture, v_texel) * u_strength.y;
#endif
    gl_FragColor = vec4(color.rgb + u_tint * (1.0 - color.a), 1.0);
}
