#version 100
// The patch of floor under the object, in a space where the shadow's blur is 1 wide.

uniform mat4 u_to_clip;
uniform vec2 u_half_size;

attribute vec2 a_corner;

varying vec2 v_at;

void main() {
    v_at = a_corner * u_half_size;
    gl_Position = u_to_clip * vec4(v_at, 0.0, 1.0);
}
