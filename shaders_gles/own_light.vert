#version 100
// One face of the cube, for the shader that material.shader names. Unlike cube.vert, it gives
// positions and normals in world space, as textbooks do.

uniform mat4 u_to_clip, u_to_world;
uniform vec2 u_half_size;
uniform vec2 u_picture_share; // of its texture: 1, unless the driver needs the texture padded

attribute vec2 a_corner; // from -1 to 1

varying vec3 v_position, v_normal;
varying vec2 v_texcoord;

#ifdef EDGE
attribute vec3 a_edge; // as in cube.vert
varying float kmspin_opacity;
#endif

void main() {
    vec4 position = vec4(a_corner * u_half_size, 0.0, 1.0);
    gl_Position = u_to_clip * position;
#ifdef EDGE
    gl_Position.xy += a_edge.xy * gl_Position.w;
    kmspin_opacity = a_edge.z;
#endif
    v_position = (u_to_world * position).xyz;
    v_normal = u_to_world[2].xyz;
    v_texcoord = (a_corner * vec2(0.5, -0.5) + 0.5) * u_picture_share;
}
