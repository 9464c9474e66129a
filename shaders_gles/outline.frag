#version 100
// The background's half of a smoothed outline: it fades in over the cube's last half pixel.

precision mediump float;

uniform vec3 u_tint;

varying float v_opacity;

void main() {
    gl_FragColor = vec4(u_tint, v_opacity);
}
