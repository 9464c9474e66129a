#version 100
// A flat picture, such as a caption, placed so that each of its pixels covers one screen pixel.

attribute vec2 a_corner; // in clip space
attribute vec2 a_texel;

varying vec2 v_texel;

#ifdef CLIP
uniform mat3 u_to_frame; // a clip's frames may be stored on their side
#endif

void main() {
    gl_Position = vec4(a_corner, 0.0, 1.0);
    v_texel = a_texel;
#ifdef CLIP
    v_texel = (u_to_frame * vec3(v_texel, 1.0)).xy;
#endif
}
