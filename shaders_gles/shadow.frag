#version 100
// A blurred rectangle, with premultiplied alpha. On black, where a shadow cannot be seen, the floor
// around it glows a little.

precision mediump float;

uniform vec2 u_core;     // half of the rectangle's size
uniform vec2 u_strength; // x: darkness; y: glow

varying vec2 v_at;

void main() {
    float away = length(max(abs(v_at) - u_core, 0.0));
    float shade = 1.0 - smoothstep(0.0, 1.0, away);
    float glow = u_strength.y * 4.0 * shade * (1.0 - shade) * (1.0 - shade);
    gl_FragColor = vec4(vec3(glow), u_strength.x * shade);
}
